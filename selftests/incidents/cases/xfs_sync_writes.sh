# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# dd writes with O_SYNC to XFS, on a disk that takes 50 ms a write.

stage()
{
	delayed_disk
	file_system xfs /dev/dm-0
	slow_down 0 50
	start dd if=/dev/zero of=/mnt/ledger bs=4k oflag=sync
	await_in xfs_file 1 dd
	record
}

expect()
{
	verdict waiting
	require dd /mnt/ledger dm-0
	blames_nobody
}
