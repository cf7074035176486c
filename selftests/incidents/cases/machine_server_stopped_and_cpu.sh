# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Clients wait for a stopped Redis, while md5sum keeps a CPU busy.

stage()
{
	start_town
	start_bystander md5sum /dev/zero
	start_redis
	blame redis-server
	stop "$pid"
	start redis-cli get key
	start redis-cli get key
	await_in 'sk_wait_data|tcp_recvmsg' 2 redis-cli
	record_machine
}

expect()
{
	verdict waiting
	require '2 tasks' redis-cli "$culprit" stopped
	forbid indexer daemon
	require_later '"indexer".* running'
}
