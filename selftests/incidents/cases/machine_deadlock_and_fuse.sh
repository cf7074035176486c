# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# One program has deadlocked, and two others wait for a FUSE server that is stopped.

stage()
{
	start_town
	start_bindfs
	blame bindfs
	stop "$pid"
	start cat /mnt/notes.txt
	start ls /mnt
	await_in 'request_wait_answer|fuse_simple_request' 2
	start_ready "$BUILD_DIR/waits/workloads/deadlock"
	await_quiet
	record_machine
}

expect()
{
	verdict deadlock
	forbid daemon bindfs
	require_later "2 tasks in 2 processes wait for $culprit.*FUSE.*stopped"
}
