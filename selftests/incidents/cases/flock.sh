# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A job wants flock() on a file that another process has locked.

stage()
{
	start_ready flock books.db sh -c 'echo ready; sleep 1000'
	start_as nightly flock books.db true
	await_in 'locks_lock_inode_wait|flock_lock_inode' 1 nightly
	record
}

expect()
{
	verdict waiting
	require nightly "$FILE_LOCK" 'books\.db'
	forbid "$DISK" mutex
}
