# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Another process keeps a database locked, and SQLite's busy handler sleeps and
# retries under save_booking().

stage()
{
	sqlite3 books.db 'create table seats (taken)'
	mkfifo commands
	start sqlite3 books.db <>commands
	echo 'begin exclusive;' >commands
	await grep -q "WRITE $pid " /proc/locks
	start "$built/booking"
	await_in nanosleep 1 booking
	record
}

expect()
{
	verdict waiting unknown
	require sqlite save_booking "$ASLEEP|retr|busy|$LOCK"
	forbid_instead '\+0x[0-9a-f]+'
}
