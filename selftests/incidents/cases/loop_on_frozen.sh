# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# dd writes to a loop device whose file is on a frozen file system.

stage()
{
	ram_disk
	file_system ext4 /dev/ram0
	truncate -s 64M /mnt/image
	loop_disk /mnt/image
	fsfreeze --freeze /mnt
	defer fsfreeze --unfreeze /mnt
	start dd if=/dev/zero of=/dev/loop0 bs=4k oflag=direct
	await_in 'blkdev_direct_IO' 1 dd
	record
}

expect()
{
	verdict waiting
	require dd loop0
	blames_nobody
}
