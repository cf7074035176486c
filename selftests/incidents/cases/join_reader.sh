# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The main thread joins "importer", which reads a pipe whose writer is silent.

stage()
{
	mkfifo feed
	start sleep 1000 1<>feed
	start "$workloads/crew" join <feed
	await_in pipe_read 1 importer
	record
}

expect()
{
	verdict waiting
	require importer 'pipe|fifo'
	forbid janitor 'thread 2\b'
}
