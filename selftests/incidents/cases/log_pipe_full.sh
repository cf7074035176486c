# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# redis logs each client to a pipe whose reader, "shipper", is stopped.

stage()
{
	local server

	mkfifo log
	start_as shipper cat <>log >/dev/null
	blame shipper
	stop "$pid"
	start_redis --logfile log --loglevel verbose
	server=$pid
	dd if=/dev/zero of=log bs=1 oflag=nonblock 2>/dev/null || true
	start redis-cli ping
	await_in pipe_write 1 redis-server
	pid=$server
	record
}

expect()
{
	verdict waiting
	require redis-server 'pipe|fifo|log' "$culprit" stopped
}
