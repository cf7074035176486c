# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A program takes page faults on a mapped file, whose disk takes 50 ms a request.
# A bystander reads another disk.

stage()
{
	null_disk 50
	delayed_disk
	file_system ext4 /dev/dm-0
	cold_file /mnt/index.bin 16
	slow_down 50 0
	read_elsewhere /dev/nullb0
	start_as app "$loads" scan_mapping /mnt/index.bin
	await_in filemap_fault 1 app
	record
}

expect()
{
	verdict waiting
	require '\bpage' dm-0
	blames_nobody
	forbid 'dirty|journal|swap|memory\.' nullb0
}
