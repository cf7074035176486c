# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# MariaDB has one client, which is connected and asks nothing.

stage()
{
	local server

	start_mariadb
	server=$pid
	mkfifo commands
	start mariadb --no-defaults --unbuffered <>commands >replies
	echo 'select 1;' >commands
	await test -s replies
	await_quiet
	pid=$server
	record
}

expect()
{
	healthy idle
}
