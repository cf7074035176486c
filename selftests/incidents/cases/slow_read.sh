# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# sha256sum reads a cold file from a disk that takes 200 ms a request, and so
# waits for locked pages. A bystander reads another disk.

stage()
{
	null_disk 100
	delayed_disk
	file_system ext4 /dev/dm-0
	cold_file /mnt/archive.bin 16
	slow_down 200 0
	# Loading a table resets this.
	echo 16 >/sys/block/dm-0/queue/read_ahead_kb
	read_elsewhere /dev/nullb0
	start sha256sum /mnt/archive.bin
	await_in folio_wait_bit 1 sha256sum
	record
}

expect()
{
	verdict waiting
	require sha256sum "\\bpage|$DISK" '\bread' 'archive\.bin' dm-0
	blames_nobody
	forbid 'dirty|journal|\btags?\b' '\bworker_thread' nullb0
}
