# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Four pickers want a Mutex that "auditor" keeps while it sleeps, 400 ms at a
# time.

stage()
{
	start_ready "$built/depot"
	await_in futex_wait 4 picker
	record
}

expect()
{
	verdict waiting
	require picker "$LOCK" auditor "$ASLEEP" 'pick_item|count_stock'
	forbid 'woken by "?picker' deadlock
}
