# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A thread calls sched_yield() for ever, for a home-made lock that is never released.

stage()
{
	start_ready "$built/office" yielding_lock
	record
}

expect()
{
	verdict waiting computing
	require porter 'yield|spin'
}
