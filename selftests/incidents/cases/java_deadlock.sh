# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Two Java threads take two monitors crosswise.

stage()
{
	start_java crosswise
	await_in futex_wait 2 teller
	record
}

expect()
{
	verdict waiting deadlock
	require teller 'monitor|synchronized' 'each other'
	forbid 'Cleaner|Finalizer|VM Periodic|Compiler|DestroyJavaVM'
}
