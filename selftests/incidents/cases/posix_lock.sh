# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A program wants a POSIX lock on a file that another process has locked.

stage()
{
	start_ready "$python" "$programs/shop.py" lock_records
	start "$python" "$programs/shop.py" lock_records
	await_in 'fcntl_setlk|do_lock_file_wait'
	record
}

expect()
{
	verdict waiting
	require "$FILE_LOCK" 'books\.db'
	forbid "$DISK" mutex
}
