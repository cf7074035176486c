# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# PostgreSQL answers five queries a second.

stage()
{
	local server

	start_postgresql
	server=$pid
	printf 'select 1 \\watch 0.2\n' >script
	start psql -qf script >answers
	await test -s answers
	pid=$server record --children
}

expect()
{
	healthy idle
}
