# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# fsfreeze awaits the writes of a file system whose disk is suspended.

stage()
{
	delayed_disk
	file_system ext4 /dev/dm-0
	head -c 1M /dev/zero >/mnt/data
	dmsetup suspend --nolockfs --noflush disk
	defer fsfreeze --unfreeze /mnt
	defer eventually is_empty
	defer dmsetup resume disk
	start fsfreeze --freeze /mnt
	await_in freeze_super 1 fsfreeze
	record
}

expect()
{
	verdict waiting
	require fsfreeze dm-0 suspended
}
