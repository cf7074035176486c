# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# "printer" has the lock of stderr and wants a mutex. "buyer" has that mutex and
# prints.

stage()
{
	start_ready "$workloads/cycles" stream
	await_in futex_wait 3
	record
}

expect()
{
	verdict deadlock
	require deadlock printer buyer 'stderr|\bFILE\b|stdio|stream'
}
