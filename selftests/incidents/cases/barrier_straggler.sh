# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Five sorters wait at a barrier for "stamper", which computes.

stage()
{
	start_ready "$built/office" straggler
	await_in futex_wait 5 sorter
	record
}

expect()
{
	verdict waiting
	require sorter barrier stamper
}
