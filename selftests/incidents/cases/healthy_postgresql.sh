# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# PostgreSQL has one client, which is connected and asks nothing.

stage()
{
	local server

	start_postgresql
	server=$pid
	mkfifo commands
	start psql -q <>commands
	await quietly pgrep -f 'postgres:.* idle'
	await_quiet
	pid=$server
	record --children
}

expect()
{
	healthy idle
}
