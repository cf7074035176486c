# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# PostgreSQL has a client that sits at its prompt.

stage()
{
	local server

	start_postgresql
	server=$pid
	mkfifo keys
	exec 3<>keys
	start psql -q <&3 >answer
	echo 'select 4242;' >&3
	await grep -q 4242 answer
	sleep 3
	pid=$server record --children
}

expect()
{
	healthy idle
}
