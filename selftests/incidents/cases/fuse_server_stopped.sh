# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# cat opens a file on a FUSE mount whose server is stopped.

stage()
{
	start_bindfs
	echo text >exported/notes.txt
	stop "$pid"
	start cat /mnt/notes.txt
	await_in 'request_wait_answer|fuse_simple_request' 1 cat
	record
}

expect()
{
	verdict waiting
	require '\bFUSE\b' 'server|daemon|reply|answer|request'
	forbid 'dirty|journal|block I/O'
}
