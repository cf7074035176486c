# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# An i386 program awaits the reply of a redis that is stopped, in socketcall().

stage()
{
	start_redis
	stop "$pid"
	start "$built/quotes"
	await_in 'sk_wait_data|tcp_recvmsg' 1 quotes
	record
}

expect()
{
	verdict waiting
	require quotes "$REPLY" 'socket|tcp'
	forbid "$LOCK"
}
