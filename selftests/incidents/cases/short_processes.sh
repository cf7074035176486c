# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# xargs runs short jobs four at a time, but each keeps one file locked while it
# sleeps, so that three always wait.

stage()
{
	seq 8 >numbers
	ln -s /usr/bin/flock nightly
	record_command xargs -a numbers -P4 -I{} ./nightly books.db sleep 0.4
}

expect()
{
	verdict waiting
	require nightly "$FILE_LOCK" 'books\.db'
	forbid "$DISK" mutex deadlock
}
