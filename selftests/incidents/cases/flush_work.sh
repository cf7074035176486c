# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# "clerk" flushes a work item whose function, count_stock(), sleeps. Another worker
# sleeps in dust_shelf().

stage()
{
	start_staff idler=work:1 auditor=work:0
	start_staff clerk=flush:0
	record
}

expect()
{
	verdict waiting
	require clerk count_stock kworker
	forbid dust_shelf idler deadlock
}
