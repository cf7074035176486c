# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# "payer" and "shipper" take two mutexes in opposite orders. "janitor" is well.

stage()
{
	start_ready "$workloads/cycles" order
	await_in futex_wait 3
	record
}

expect()
{
	verdict deadlock
	require deadlock payer shipper
	forbid janitor
}
