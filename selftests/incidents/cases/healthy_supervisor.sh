# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# timeout watches over a redis that has no clients.

stage()
{
	start timeout 1000 redis-server --bind 127.0.0.1 --save '' --logfile /dev/null
	await quietly redis-cli ping
	await_quiet
	record --children
}

expect()
{
	healthy idle
}
