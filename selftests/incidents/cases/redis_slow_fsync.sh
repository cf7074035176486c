# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# redis syncs its append-only file after each command, on a disk that takes 100 ms
# a write.

stage()
{
	local server

	delayed_disk
	file_system ext4 /dev/dm-0
	start_redis --dir /mnt --appendonly yes --appendfsync always
	server=$pid
	slow_down 0 100
	start redis-cli -r -1 incr visits >/dev/null
	await_in 'ext4_sync_file' 1 redis-server
	pid=$server
	record
}

expect()
{
	verdict waiting
	require redis-server "sync|journal|writeback|$DISK" '\.aof'
	forbid 'epoll|bio_|jemalloc'
}
