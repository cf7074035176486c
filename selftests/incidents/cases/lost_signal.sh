# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Six of a pool's eight workers wait, in the middle of a job, for a condition that
# was signalled too early. Two wait for jobs.

stage()
{
	start_ready "$workloads/crew" early
	await_in futex_wait 8 worker
	await_quiet
	record
}

expect()
{
	verdict unknown waiting
	require worker condition 'get_approval|handle_order'
	forbid janitor await_customers
}
