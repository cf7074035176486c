# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# redis-cli has sent a command over TCP to a server that is stopped.

stage()
{
	start_redis
	stop "$pid"
	start redis-cli -h 127.0.0.1 get price
	await_in 'sk_wait_data|tcp_recvmsg' 1 redis-cli
	record
}

expect()
{
	verdict waiting
	require redis-cli "$REPLY" '127\.0\.0\.1:6379'
	forbid "$LOCK"
}
