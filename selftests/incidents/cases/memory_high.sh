# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A program keeps growing past its cgroup's memory.high, and there is no swap. A
# bystander does the same under a limit of its own, and the parent's is ample.

stage()
{
	limit memory.high 8M night
	start_bystander "$loads" grow_table
	limit memory.high 24M
	echo 1G >"$cgroups/memory.high"
	start "$python" "$programs/shop.py" grow
	await_in 'handle_over_high' 1 app
	record
}

expect()
{
	verdict throttled waiting
	require 'memory\.high' '\b(25165824|24 ?M(iB)?)\b' /incident/batch
	forbid 'cpu\.max|io\.max|dirty' "indexer|night|machine's"
}
