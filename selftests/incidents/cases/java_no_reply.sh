# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Four Java threads await redis, which is stopped.

stage()
{
	start_redis
	blame redis-server
	stop "$pid"
	start_java ask
	await_in tcp_recvmsg 4 teller
	record
}

expect()
{
	verdict waiting
	require teller 6379 "$culprit" stopped
}
