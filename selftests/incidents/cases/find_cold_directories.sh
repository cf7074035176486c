# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# find walks a tree that is not cached, on a disk that takes 50 ms a read.

stage()
{
	delayed_disk
	file_system ext4 /dev/dm-0
	mkdir /mnt/{1..4000}
	umount /mnt
	mount -o noatime,noinit_itable /dev/dm-0 /mnt
	slow_down 50 0
	start find /mnt -name needle
	await_in ext4_ 1 find
	record
}

expect()
{
	verdict waiting
	require find "$DISK" dm-0
	blames_nobody
}
