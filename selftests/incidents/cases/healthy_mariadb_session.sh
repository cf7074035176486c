# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# MariaDB has a client that sits at its prompt.

stage()
{
	local server

	start_mariadb
	server=$pid
	mkfifo commands
	start mariadb --no-defaults -n <>commands >answer
	echo 'select 4242;' >commands
	await grep -q 4242 answer
	pid=$server record
}

expect()
{
	healthy idle
}
