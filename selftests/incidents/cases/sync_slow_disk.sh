# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# sync awaits the writeback of a file system on a disk that takes 500 ms a write.

stage()
{
	delayed_disk
	file_system ext4 /dev/dm-0
	slow_down 0 500
	start sh -c 'while :; do head -c 4M /dev/zero >/mnt/data; sync -f /mnt; done'
	await_in sync_filesystem 1 sync
	record --children
}

expect()
{
	verdict waiting
	require "$DISK|writeback|journal" 'dm-0|/mnt'
}
