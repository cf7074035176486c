# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# make has more jobs to start, but both that it has started want a file that "backup" has locked.

stage()
{
	start_holder_of books.db
	printf 'all: a b c\na b c:\n\t@flock books.db true\n' >Makefile
	start make -j2
	await_in lock_inode 2 flock
	record
}

expect()
{
	verdict waiting
	require make "$culprit"
}
