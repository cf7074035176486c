# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# redis answers one client, which asks five times a second.

stage()
{
	local server

	start_redis
	server=$pid
	start redis-cli -r -1 -i 0.2 incr visits >replies
	await test -s replies
	pid=$server
	record
}

expect()
{
	healthy idle
}
