# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Python scans a mapped file of 48 MB under a memory.max of 24 MB. The disk is
# RAM, so it never sleeps: its time goes to page faults and reclaim.

stage()
{
	ram_disk
	file_system ext4 /dev/ram0
	cold_file /mnt/index.bin 48
	limit memory.max 24M
	start "$python" "$programs/shop.py" scan_index
	await has_counted memory.stat workingset_refault_file
	record
}

expect()
{
	verdict computing throttled waiting
	require 'page.faults?|reclaim|thrash|memory\.max'
	forbid_instead 'PyEval|interpreter|python3'
}
