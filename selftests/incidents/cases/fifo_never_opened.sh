# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# cat opens a FIFO that nobody opens for writing.

stage()
{
	mkfifo feed
	start cat feed
	await_in 'fifo_open|wait_for_partner' 1 cat
	record
}

expect()
{
	verdict waiting
	require cat FIFO
}
