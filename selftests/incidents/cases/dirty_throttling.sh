# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# dd dirties pages faster than a slow disk takes them, and has reached
# vm.dirty_bytes. A bystander dirties another disk.

stage()
{
	null_disk 20
	delayed_disk
	file_system ext4 /dev/dm-0
	defer sysctl -q "vm.dirty_ratio=$(sysctl -n vm.dirty_ratio)"
	sysctl -q vm.dirty_bytes=$((1 << 20))
	slow_down 0 1000
	start_bystander dd if=/dev/zero of=/dev/nullb0 bs=64k
	start dd if=/dev/zero of=/mnt/archive.bin bs=64k
	await_in balance_dirty_pages 1 dd
	record
}

expect()
{
	verdict waiting throttled
	require 'dirty' 'throttl|limit' 'archive\.bin' dm-0
	blames_nobody
	forbid 'cpu\.max|io\.max|journal' nullb0
}
