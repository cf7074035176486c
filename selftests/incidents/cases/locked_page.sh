# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A program reads pages that a backup has just begun to read from a disk that
# takes 100 ms. A bystander reads another disk.

stage()
{
	null_disk 100
	delayed_disk
	file_system ext4 /dev/dm-0
	cold_file /mnt/archive.bin 32
	slow_down 100 0
	read_elsewhere /dev/nullb0
	mkfifo offsets
	start_rival "$loads" fetch_chunks /mnt/archive.bin 1<>offsets
	start_as app "$loads" use_chunks /mnt/archive.bin <>offsets
	await_in folio_wait_bit 1 app
	record
}

expect()
{
	verdict waiting
	require '\bpage' 'archive\.bin' dm-0
	blames_rival
	forbid 'dirty|journal|\btags?\b' nullb0
}
