# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Three typists fill a bounded queue, which "courier" empties slowly as it computes.

stage()
{
	start_ready "$built/office" slow_consumer
	await has_run "$pid"
	record
}

expect()
{
	verdict waiting computing
	require courier stamp_letter
	forbid deadlock 'woken by "?typist'
}
