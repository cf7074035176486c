# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A script tries a lock that "backup" has, sleeps, and tries again.

stage()
{
	start_as backup flock -F books.db sleep 1000
	await_in nanosleep 1 sleep
	start "$python" -c "import fcntl, time
books = open('books.db')
while True:
	try: fcntl.flock(books, fcntl.LOCK_EX | fcntl.LOCK_NB); break
	except OSError: time.sleep(0.2)"
	await_in nanosleep 2
	record
}

expect()
{
	verdict waiting unknown
	require "$ASLEEP"
}
