# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Clerks queue on a mutex. "buyer" keeps it while it reads a pipe, which "courier"
# writes after each sleep of 300 ms.

stage()
{
	start_ready "$workloads/holders" chain
	await_in futex_wait 6 clerk
	record
}

expect()
{
	verdict waiting
	require clerk "$LOCK" buyer courier "$ASLEEP"
	forbid keep_house deadlock
}
