# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Four tellers want a monitor that "auditor" keeps while it sleeps, 400 ms at a
# time.

stage()
{
	start_java monitor
	await_in futex_wait 4 teller
	record
}

expect()
{
	verdict waiting
	require teller "$LOCK|monitor|synchronized" auditor "$ASLEEP"
	forbid 'Cleaner|Finalizer|VM Periodic|Compiler' 'woken by "?teller' deadlock
}
