# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Clerks print to a FILE whose lock "printer" has, while it writes to a full pipe.

stage()
{
	start_ready "$workloads/holders" stream
	await_in futex_wait 6 clerk
	await_in pipe_write 1 printer
	record
}

expect()
{
	verdict waiting
	require clerk '\bFILE\b|stdio|stream' printer pipe
	forbid keep_house deadlock
}
