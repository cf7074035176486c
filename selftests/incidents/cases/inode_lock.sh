# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A program calls chmod() on a file whose inode's rwsem "archiver", another
# process, keeps during each slow direct write.

stage()
{
	delayed_disk
	file_system ext4 /dev/dm-0
	touch /mnt/archive.bin
	slow_down 0 300
	start_as archiver dd if=/dev/zero of=/mnt/archive.bin bs=4k oflag=direct
	start "$python" "$programs/shop.py" change_mode
	await_in chmod_common 1 app
	record
}

expect()
{
	verdict waiting
	require 'inode|i_rwsem' "$LOCK|rwsem" archiver
	forbid 'mmap_lock|frozen|deadlock'
}
