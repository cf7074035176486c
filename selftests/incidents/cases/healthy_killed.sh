# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A pool without jobs is killed during the session, which wakes all its threads.

stage()
{
	start_ready "$workloads/crew" pool
	await_in futex_wait 8 worker
	sampctl start --tgid "$pid" --detach >/dev/null
	sleep "$DURATION"
	kill -TERM "$pid"
	eventually has_no_sampctl
}

expect()
{
	healthy idle
	forbid 'woken by'
}
