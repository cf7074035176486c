# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Three tasks flush a work item whose function, count_stock(), sleeps.

stage()
{
	start_town
	start_staff auditor=work:0
	start_staff 'clerk*3=flush:0'
	record_machine
}

expect()
{
	verdict waiting
	require '3 threads' clerk 'kworker:[a-z_]+:count_stock'
	forbid daemon deadlock
}
