# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The sqlite3 shell retries for a database on which another has a transaction open.

stage()
{
	mkfifo commands
	start_rival sqlite3 books.db <>commands
	echo 'create table seats (n); begin exclusive;' >commands
	await grep -q 'POSIX.*WRITE' /proc/locks
	await_quiet
	start sqlite3 -cmd '.timeout 1000000' books.db 'select * from seats'
	await_in nanosleep 1 sqlite3
	record
}

expect()
{
	verdict waiting unknown
	require sqlite3 "$ASLEEP|$LOCK"
}
