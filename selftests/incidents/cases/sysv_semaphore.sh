# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A process takes a System V semaphore that nobody will raise.

stage()
{
	start unshare --ipc "$workloads/calls" semop
	await_in semtimedop
	record
}

expect()
{
	verdict waiting
	require semaphore take_turn
}
