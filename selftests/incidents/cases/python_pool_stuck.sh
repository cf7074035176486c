# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# One job of a multiprocessing pool wants a file that "backup" has locked. The
# other workers have finished.

stage()
{
	start_holder_of books.db
	start "$python" -c "import fcntl, multiprocessing
def job(name):
	with open(name, 'w') as file: fcntl.flock(file, fcntl.LOCK_EX)
multiprocessing.Pool(3).map(job, ['a.db', 'books.db', 'c.db'])"
	await_in lock_inode
	await_quiet
	record --children
}

expect()
{
	verdict waiting
	require "$FILE_LOCK" 'books\.db' "$culprit"
}
