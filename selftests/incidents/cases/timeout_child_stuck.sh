# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# timeout awaits a signal, while its child wants a file that "backup" has locked.

stage()
{
	start_as backup flock -F books.db sleep 1000
	await_in nanosleep 1 sleep
	blame sleep
	start timeout 1000 flock books.db true
	await_in lock_inode 1 flock
	record
}

expect()
{
	verdict waiting
	require timeout "$culprit"
}
