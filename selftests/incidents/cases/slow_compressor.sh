# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# cat feeds a pipe to xz, which computes. "indexer" computes too.

stage()
{
	mkfifo feed
	start_bystander sha256sum /dev/zero
	start bash -c 'exec xz -1 <>feed >/dev/null'
	blame xz
	start bash -c 'exec cat /dev/urandom >feed'
	await_in pipe_write 1 cat
	record
}

expect()
{
	verdict waiting
	require cat pipe "$culprit" 'running|comput'
	forbid indexer
}
