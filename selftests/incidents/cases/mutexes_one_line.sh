# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Six clerks wait at one line for six mutexes, all held by "auditor", which
# sleeps. The main thread is a loop of 10 ms.

stage()
{
	start_ready "$workloads/holders" many
	await_in futex_wait 6 clerk
	record
}

expect()
{
	verdict waiting
	require clerk "$LOCK" auditor "$ASLEEP"
	forbid '\b1[4-7](\.[0-9])?%' keep_house deadlock
}
