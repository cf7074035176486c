# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Two clerks, each with a CPU, take turns at a driver's spinlock in weigh_goods().
# While one has it, the other spins.

stage()
{
	local task cpu=0

	start_staff 'clerk*2=spin:0:2000+'
	for task in "/proc/$pid/task"/*; do
		[ "$(<"$task/comm")" != clerk ] || quietly taskset -pc $((cpu++)) "${task##*/}"
	done
	await has_run "$pid"
	record
}

expect()
{
	verdict waiting computing
	require clerk spinning weigh_goods
	forbid deadlock
}
