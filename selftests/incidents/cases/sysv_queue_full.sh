# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A process sends to a System V message queue that is full, since nobody reads it.

stage()
{
	start unshare --ipc "$workloads/calls" msgsnd
	await_in msgsnd
	await_quiet
	record
}

expect()
{
	verdict waiting
	require 'message queue' 'full|room|space|send' post_orders
}
