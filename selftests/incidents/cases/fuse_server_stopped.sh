# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# cat opens a file on a FUSE mount whose server is stopped. Another mount, which is
# healthy, has a server of the same name.

stage()
{
	mkdir mail mirror
	modprobe fuse
	start bindfs -f mail mirror
	await mountpoint -q mirror
	defer unmount mirror
	remember bystander "/$pid\\b"
	start_bindfs
	blame bindfs
	echo text >exported/notes.txt
	stop "$pid"
	start cat /mnt/notes.txt
	await_in 'request_wait_answer|fuse_simple_request' 1 cat
	record
}

expect()
{
	verdict waiting
	require '\bFUSE\b' 'server|daemon|reply|answer|request' /mnt "$culprit" stopped
	forbid 'dirty|journal|block I/O' mirror "$bystander"
}
