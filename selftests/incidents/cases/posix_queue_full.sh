# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A process sends to a POSIX message queue that is full, since nobody reads it.

stage()
{
	start unshare --ipc "$workloads/calls" mq_send
	await_in mq_timedsend
	await_quiet
	record
}

expect()
{
	verdict waiting
	require 'message queue' 'full|room|space|send' post_invoices
}
