# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# timeout awaits a signal, while its child wants a file that "backup" has locked.

stage()
{
	start_holder_of books.db
	start timeout 1000 flock books.db true
	await_in lock_inode 1 flock
	record
}

expect()
{
	verdict waiting
	require timeout "$culprit"
}
