# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Three typists want a mutex whose owner has exited.

stage()
{
	start_ready "$built/office" dead_owner
	await_in futex_wait 3 typist
	record
}

expect()
{
	verdict waiting deadlock
	require typist "$LOCK" 'exited|ended|no longer'
}
