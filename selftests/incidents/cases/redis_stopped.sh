# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# redis-cli has sent a command over TCP to a server that is stopped.
# "archiver", another server, is stopped too.

stage()
{
	start_party archiver serve 127.0.0.1 7001
	stop "$pid"
	start_redis
	blame redis-server
	stop "$pid"
	start redis-cli -h 127.0.0.1 get price
	await_in 'sk_wait_data|tcp_recvmsg' 1 redis-cli
	record
}

expect()
{
	verdict waiting
	require redis-cli "$REPLY" '127\.0\.0\.1:6379' "$culprit" stopped
	forbid "$LOCK" archiver
}
