# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# redis-cli has subscribed to a channel on which nobody publishes.

stage()
{
	start_redis
	start redis-cli subscribe news >output
	await_in tcp_recvmsg 1 redis-cli
	await_quiet
	record
}

expect()
{
	healthy idle waiting
}
