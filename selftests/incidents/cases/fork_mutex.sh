# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A child wants a mutex that its parent's "auditor" had at the fork. That thread
# does not exist in the child, and has long let go in the parent.

stage()
{
	start_ready "$workloads/cycles" fork
	await_in futex_wait 1 exporter
	pid=$(pgrep -P "$pid")
	record
}

expect()
{
	verdict deadlock waiting
	require exporter "$LOCK" 'fork'
	forbid_instead 'held by' auditor
}
