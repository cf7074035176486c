# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The only thread waits in futex_waitv() for words that nobody will change. The
# reason cannot be known, but the place can.

stage()
{
	start "$workloads/calls" futex_waitv
	await_in 'futex_wait_?(v|multiple)'
	record
}

expect()
{
	verdict unknown waiting
	require futex gather_parts
	forbid '\bjoin' 'held by'
}
