# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# An i386 program awaits the reply of a redis that is stopped, in socketcall().
# "archiver", another server, is stopped too.

stage()
{
	start_party archiver serve 127.0.0.1 7001
	stop "$pid"
	start_redis
	blame redis-server
	stop "$pid"
	start "$built/quotes"
	await_in 'sk_wait_data|tcp_recvmsg' 1 quotes
	record
}

expect()
{
	verdict waiting
	require quotes "$REPLY" 'socket|tcp' "$culprit" stopped
	forbid "$LOCK" archiver
}
