# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# tee feeds two readers, of which one is stopped.

stage()
{
	mkfifo east west
	start_bystander md5sum east
	start_rival md5sum west
	start tee east west </dev/zero >/dev/null
	await has_run "$rival"
	stop "$rival"
	await_in pipe_write 1 tee
	record
}

expect()
{
	verdict waiting
	require tee stopped
	blames_rival
}
