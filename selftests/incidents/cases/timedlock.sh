# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Clerks are in pthread_mutex_timedlock(), and "auditor" sleeps with the mutex.
# libc has no debug info.

stage()
{
	hide_libc_debug_info
	start_ready "$workloads/holders" timed
	await_in futex_wait 6 clerk
	record
}

expect()
{
	verdict waiting
	require clerk "$LOCK" auditor "$ASLEEP"
	forbid '\bjoin' keep_house deadlock
}
