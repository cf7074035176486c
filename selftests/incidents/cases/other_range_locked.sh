# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A job wants bytes that "backup" has locked. "indexer" has locked other bytes of the same file.

stage()
{
	local lock="import fcntl, sys, time
books = open('books.db', 'a')
fcntl.lockf(books, fcntl.LOCK_EX, 10, int(sys.argv[1]))
time.sleep(1000)"

	start_bystander "$python" -c "$lock" 0
	start_rival "$python" -c "$lock" 100
	await_in nanosleep 2
	start_as app "$python" -c "$lock" 105
	await_in 'setlk|lock_inode|lock_file' 1 app
	record
}

expect()
{
	verdict waiting
	require "$FILE_LOCK"
	blames_rival
}
