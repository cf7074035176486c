# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Python scans a mapped file of 48 MB under a memory.max of 24 MB. The disk is
# RAM, so it never sleeps: its time goes to page faults and reclaim. A bystander
# is at a limit of its own.

stage()
{
	ram_disk
	file_system ext4 /dev/ram0
	cold_file /mnt/index.bin 48
	limit memory.high 8M night
	start_bystander "$loads" grow_table
	limit memory.max 24M
	start "$python" "$programs/shop.py" scan_index
	await has_counted memory.events max
	await has_counted memory.stat workingset_refault_file
	record
}

expect()
{
	verdict computing throttled waiting
	require 'page.faults?|reclaim|thrash' 'memory\.max' '\b(25165824|24 ?M(iB)?)\b'
	require /incident/batch
	forbid "indexer|night|memory\\.high|machine's"
	forbid_instead 'PyEval|interpreter|python3'
}
