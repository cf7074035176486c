# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A program waits for pages that a backup keeps writing out, to a disk that takes
# 100 ms. A bystander writes to another disk.

stage()
{
	null_disk 100
	delayed_disk
	file_system ext4 /dev/dm-0
	cold_file /mnt/archive.bin 1
	sync -f /mnt
	slow_down 0 100
	start_bystander dd if=/dev/zero of=/dev/nullb0 bs=256k oflag=direct
	start_rival "$loads" revise_chunk /mnt/archive.bin
	start_as app "$loads" settle_chunk /mnt/archive.bin
	await_in folio_wait_writeback 1 app
	record
}

expect()
{
	verdict waiting
	require writeback 'archive\.bin' dm-0
	blames_rival
	forbid 'dirty|journal|\btags?\b' nullb0
}
