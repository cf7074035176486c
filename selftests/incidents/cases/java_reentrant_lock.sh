# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Four tellers want a ReentrantLock that "auditor" keeps while it sleeps, 400 ms
# at a time.

stage()
{
	start_java lock
	await_in futex_wait 4 teller
	record
}

expect()
{
	verdict waiting
	require teller auditor "$ASLEEP"
	forbid 'Cleaner|Finalizer|VM Periodic|Compiler' 'woken by "?teller' deadlock
}
