# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A program wants a POSIX lock on a byte that "backup" has locked. "archiver" has
# locked another byte of the same file.

stage()
{
	start_party backup posix books.db 1
	blame backup
	start_party archiver posix books.db 2
	start_as app "$workloads/parties" posix books.db 1
	await_in 'fcntl_setlk|do_lock_file_wait'
	record
}

expect()
{
	verdict waiting
	require "$FILE_LOCK" 'books\.db' "$culprit"
	forbid "$DISK" mutex archiver
}
