# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A program calls msync() after each change to a mapped file on a slow disk. No
# argument names the file. Another file there is being written too.

stage()
{
	delayed_disk
	file_system ext4 /dev/dm-0
	cold_file /mnt/archive.bin 1
	cold_file /mnt/other.bin 1
	slow_down 0 200
	start "$workloads/mapped" write /mnt/other.bin
	start "$workloads/mapped" write /mnt/archive.bin
	await_in 'folio_wait_writeback|fdatawait' 2
	record
}

expect()
{
	verdict waiting
	require "writeback|$DISK" 'archive\.bin'
	forbid 'other\.bin' 'dirty|\btags?\b'
}
