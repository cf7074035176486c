# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# redis has been told to pause its clients, so it reads a request and does not answer.

stage()
{
	start_redis
	blame redis-server
	redis-cli client pause 1000000 >/dev/null
	start redis-cli get price
	await_in tcp_recvmsg 1 redis-cli
	record
}

expect()
{
	verdict waiting
	require redis-cli "$REPLY" "$culprit"
}
