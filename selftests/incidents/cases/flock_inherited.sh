# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# "deploy" took a lock and exited, but the daemon that it started still has the
# descriptor. The kernel's table names the dead process.

stage()
{
	start_as archiver flock mail.db sleep 1000
	ln -s "$workloads/parties" deploy
	start sh -c './deploy daemon books.db; exec sleep 1000'
	await_in nanosleep 1 proxy
	await_in nanosleep 2 sleep
	blame proxy "$(pgrep -x proxy)"
	start_as nightly flock books.db true
	await_in 'locks_lock_inode_wait|flock_lock_inode' 1 nightly
	record
}

expect()
{
	verdict waiting
	require nightly "$FILE_LOCK" 'books\.db' "$culprit"
	forbid "$DISK" mutex archiver deploy
}
