# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# psql commits one row after another, and the server's log is on a disk that takes 100 ms a write.

stage()
{
	delayed_disk
	file_system ext4 /dev/dm-0
	pushd /mnt >/dev/null || return
	start_postgresql
	popd >/dev/null || return
	psql -qc 'create table sales (n int)'
	slow_down 0 100
	printf 'insert into sales values (%s);\n' {1..10000} >script
	start psql -qf script
	await_in ext4_sync_file 1 postgres
	record
}

expect()
{
	verdict waiting
	require psql postgres/ "sync|journal|writeback|$DISK"
}
