# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Clerks wait for the mutex of "auditor". The process was stopped and continued,
# so they are in restart_syscall().

stage()
{
	start_ready "$workloads/holders" timed
	await_in futex_wait 6 clerk
	stop "$pid"
	kill -CONT "$pid"
	await_in 'futex_wait_restart' 6 clerk
	record
}

expect()
{
	verdict waiting
	require clerk "$LOCK" auditor
	forbid '\bjoin' 'is stopped' keep_house deadlock
}
