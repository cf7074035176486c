# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A program wants an OFD lock on a byte that "backup" has locked. "archiver" has
# locked another byte of the same file.

stage()
{
	start_party backup ofd books.db 1
	blame backup
	start_party archiver ofd books.db 2
	start_as app "$workloads/parties" ofd books.db 1
	await_in 'fcntl_setlk|do_lock_file_wait'
	record
}

expect()
{
	verdict waiting
	require "$FILE_LOCK" 'books\.db' "$culprit"
	forbid "$DISK" mutex archiver
}
