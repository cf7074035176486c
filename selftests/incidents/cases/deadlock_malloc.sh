# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A signal handler calls malloc() while the code that it interrupted has the
# arena's lock.

stage()
{
	start "$workloads/cycles" handler
	await_in futex_wait 1 app
	record
}

expect()
{
	verdict deadlock
	require deadlock 'malloc|arena' 'itself|\bown\b|already|handler'
	forbid janitor
}
