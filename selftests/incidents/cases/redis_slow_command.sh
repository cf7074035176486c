# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Redis sleeps inside a command, and so serves nobody.

stage()
{
	start_redis --enable-debug-command yes
	redis-cli debug sleep 1000 >/dev/null &
	await_in nanosleep 1 redis-server
	record
}

expect()
{
	verdict waiting
	require redis-server "$ASLEEP" debugCommand
	forbid bio_ jemalloc
}
