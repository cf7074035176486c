# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Four producers await room in a queue, whose consumer awaits a reply from redis, which is stopped.

stage()
{
	start_redis
	blame redis-server
	stop "$pid"
	start_ready "$python" "$programs/shop.py" fill_queue
	await_quiet
	record
}

expect()
{
	verdict waiting
	require "$culprit" stopped
}
