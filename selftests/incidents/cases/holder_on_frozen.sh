# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A job wants a file that "backup" has locked, and "backup" writes to a frozen file system.

stage()
{
	ram_disk
	file_system ext4 /dev/ram0
	fsfreeze --freeze /mnt
	defer fsfreeze --unfreeze /mnt
	ln -s /usr/bin/touch backup
	start flock -F books.db ./backup /mnt/copy
	await_in percpu_rwsem_wait 1 backup
	blame backup
	start flock books.db true
	await_in lock_inode 1 flock
	record
}

expect()
{
	verdict waiting
	require "$culprit" frozen /mnt
}
