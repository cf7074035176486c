# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A pool of eight workers has no jobs, beside a listener and a loop of 10 ms.

stage()
{
	start_ready "$workloads/crew" pool
	await_in futex_wait 8 worker
	record
}

expect()
{
	healthy idle
}
