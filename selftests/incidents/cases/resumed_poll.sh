# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A client polls for the reply of a redis that is stopped. It was itself stopped
# and continued, so it is in restart_syscall().
# "archiver", another server, is stopped too.

stage()
{
	start_party archiver serve 127.0.0.1 7001
	stop "$pid"
	start_redis
	blame redis-server
	stop "$pid"
	start_ready "$python" "$programs/shop.py" ask_redis
	await_in do_sys_poll 1 app
	stop "$pid"
	kill -CONT "$pid"
	await_in do_restart_poll 1 app
	record
}

expect()
{
	verdict waiting
	require "$REPLY" '127\.0\.0\.1:6379' "$culprit" stopped
	forbid "$LOCK" archiver
}
