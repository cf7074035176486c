# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A replica of redis is connected to its master, and neither has clients.

stage()
{
	start_redis --repl-diskless-sync-delay 0
	start redis-server --bind 127.0.0.1 --port 6380 --save '' --logfile log \
		--replicaof 127.0.0.1 6379
	await grep -qs 'Finished with success' log
	await_quiet
	record
}

expect()
{
	healthy idle
}
