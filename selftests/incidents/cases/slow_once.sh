# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Clerks are in pthread_once(), whose function "loader" runs, and sleeps in.

stage()
{
	start_ready "$workloads/holders" once
	await_in futex_wait 6 clerk
	record
}

expect()
{
	verdict waiting
	require clerk 'pthread_once|\bonce\b|initiali[sz]' loader
	forbid keep_house deadlock
}
