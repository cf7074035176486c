# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# stat looks up a name that "find" is looking up already, on a FUSE mount whose server is stopped.

stage()
{
	start_bindfs
	blame bindfs
	stop "$pid"
	start find /mnt/report -maxdepth 0
	await_in 'request_wait_answer|fuse_simple_request' 1 find
	start stat /mnt/report
	await_in 'lookup|fuse' 1 stat
	record
}

expect()
{
	verdict waiting
	require stat "$culprit|find/"
}
