# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Of a script's two jobs, one computes and the other wants a file that "backup" has locked.

stage()
{
	start_holder_of books.db
	start bash -c 'md5sum /dev/zero & flock books.db true & wait'
	await_in lock_inode 1 flock
	record --children
}

expect()
{
	verdict waiting computing
	require "$culprit|md5sum"
}
