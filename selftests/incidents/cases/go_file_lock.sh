# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# One goroutine of an idle server wants a file that "backup" has locked.

stage()
{
	start_holder_of books.db
	start_ready "$built/kiosk" lock
	await_in lock_inode
	await_quiet
	record
}

expect()
{
	verdict waiting
	require "$FILE_LOCK" "$culprit"
}
