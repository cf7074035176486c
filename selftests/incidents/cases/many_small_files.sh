# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# tar reads many small files from a slow disk. No single file takes long.

stage()
{
	delayed_disk
	file_system ext4 /dev/dm-0
	cold_file /mnt/all 48
	split -b 4k -a 3 /mnt/all /mnt/part
	umount /mnt
	mount -o noatime,noinit_itable /dev/dm-0 /mnt
	slow_down 10 0
	start tar -cf /dev/zero -C /mnt --exclude all .
	await_in 'folio_wait|io_schedule' 1 tar
	record
}

expect()
{
	verdict waiting
	require tar 'page|I/O' dm-0
	blames_nobody
}
