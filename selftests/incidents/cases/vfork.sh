# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A child made by clone() with CLONE_VFORK neither execs nor exits, which holds up
# its parent. "archiver" is an older child.

stage()
{
	ln -s /usr/bin/sleep archiver
	# shellcheck disable=SC2016 # For that shell.
	start sh -c './archiver 1000 & exec "$0" clone' "$workloads/calls"
	await_in 'kernel_clone|wait_for_vfork'
	await_in 'pause|ppoll'
	blame app "$(pgrep -P "$pid" -x app)"
	record
}

expect()
{
	verdict waiting
	require 'vfork' 'child' launch_helper "$culprit"
	forbid "$DISK" archiver
}
