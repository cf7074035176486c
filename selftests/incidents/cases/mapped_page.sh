# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A program touches the pages of a mapped file on a slow disk. No system call names
# the file. Another reads another file from that disk.

stage()
{
	delayed_disk
	file_system ext4 /dev/dm-0
	cold_file /mnt/archive.bin 96
	cold_file /mnt/other.bin 96
	echo 16 >/sys/block/dm-0/queue/read_ahead_kb
	slow_down 200 0
	start sha256sum /mnt/other.bin
	start "$workloads/mapped" read /mnt/archive.bin
	await_in 'folio_wait_bit|filemap_fault' 1 app
	record
}

expect()
{
	verdict waiting
	require "\\bpage|$DISK" 'archive\.bin'
	forbid 'other\.bin' 'dirty|journal|\btags?\b'
}
