# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A logger is throttled for the dirty pages that a backup makes on its slow disk.
# A bystander dirties another disk.

stage()
{
	null_disk 20
	delayed_disk
	file_system ext4 /dev/dm-0
	defer sysctl -q "vm.dirty_ratio=$(sysctl -n vm.dirty_ratio)"
	sysctl -q vm.dirty_bytes=$((1 << 20))
	slow_down 0 1000
	start_bystander dd if=/dev/zero of=/dev/nullb0 bs=64k
	start_rival dd if=/dev/zero of=/mnt/archive.bin bs=64k
	start_as logger "$loads" append_entries /mnt/entries.csv
	await_in balance_dirty_pages 1 logger
	record
}

expect()
{
	verdict waiting throttled
	require logger 'dirty' 'throttl|limit' dm-0
	blames_rival
	forbid 'cpu\.max|io\.max|journal' nullb0
}
