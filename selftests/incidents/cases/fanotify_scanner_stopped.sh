# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A virus scanner has to allow each open() under /mnt, and is stopped.

stage()
{
	ram_disk
	file_system ext4 /dev/ram0
	echo text >/mnt/letter.txt
	start_as scanner "$python" "$programs/shop.py" guard_files
	await_in 'fanotify_read'
	blame app
	stop "$pid"
	start cat /mnt/letter.txt
	await_in fanotify 1 cat
	record
}

expect()
{
	verdict waiting
	require cat fanotify "$culprit" stopped
}
