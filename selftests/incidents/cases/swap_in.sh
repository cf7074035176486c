# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A program scans 16 MB under a memory.max of 8 MB, with swap on a disk that takes
# 50 ms a read. A bystander reads another disk.

stage()
{
	null_disk 50
	delayed_disk
	swap_on /dev/dm-0
	read_elsewhere /dev/nullb0
	limit memory.max 8M
	start_as app "$loads" scan_table 16 >output
	await grep -q ready output
	slow_down 50 0
	await_in do_swap_page 1 app
	record
}

expect()
{
	verdict waiting throttled
	require swap dm-0 'memory\.max' '\b(8388608|8 ?M(iB)?)\b' /incident/batch
	blames_nobody
	forbid "machine's" nullb0
}
