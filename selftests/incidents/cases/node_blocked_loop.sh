# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Node's event loop is held up by readFileSync() of a FIFO whose writer is silent.

stage()
{
	mkfifo feed
	start sleep 1000 1<>feed
	start /usr/bin/node -e 'fs.readFileSync("feed")'
	await_in pipe_read 1 'node*'
	record
}

expect()
{
	verdict waiting
	require 'pipe|fifo|feed' "$REPLY|input|empty|writer"
	forbid 'epoll|condition'
}
