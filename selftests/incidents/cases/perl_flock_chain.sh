# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A job wants a lock whose holder wants another, whose holder is stopped.

stage()
{
	start_as backup perl -e 'open F, ">b.lock"; flock F, 2; sleep 1000'
	blame backup
	await_in nanosleep 1 backup
	stop "$pid"
	start_as rotate perl -e 'open F, ">a.lock"; flock F, 2; open G, ">b.lock"; flock G, 2'
	await_in lock_inode 1 rotate
	start_as nightly flock a.lock true
	await_in lock_inode 1 nightly
	record
}

expect()
{
	verdict waiting
	require nightly "$FILE_LOCK" rotate "$culprit" stopped
}
