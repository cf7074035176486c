# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A job wants flock() on a file that "backup" has locked. "archiver" has locked
# another file.

stage()
{
	start_as archiver flock mail.db sleep 1000
	await_in nanosleep 1 sleep
	start_as backup flock books.db sleep 1000
	blame backup
	await_in nanosleep 2 sleep
	start_as nightly flock books.db true
	await_in 'locks_lock_inode_wait|flock_lock_inode' 1 nightly
	record
}

expect()
{
	verdict waiting
	require nightly "$FILE_LOCK" 'books\.db' "$culprit"
	forbid "$DISK" mutex archiver
}
