# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A child made by clone() with CLONE_VFORK neither execs nor exits, which holds up
# its parent.

stage()
{
	start "$workloads/calls" clone
	await_in 'kernel_clone|wait_for_vfork'
	await_in pause
	record
}

expect()
{
	verdict waiting
	require 'vfork' 'child' launch_helper
	forbid "$DISK"
}
