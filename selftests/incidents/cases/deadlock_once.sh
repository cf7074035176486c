# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The function that pthread_once() runs calls pthread_once() on the same variable.

stage()
{
	start "$workloads/cycles" once
	await_in futex_wait 1 app
	record
}

expect()
{
	verdict deadlock
	require deadlock 'pthread_once|\bonce\b|initiali[sz]' 'itself|\bown\b|already'
}
