# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A program keeps growing past its cgroup's memory.high, and there is no swap.

stage()
{
	limit memory.high 24M
	start "$python" "$programs/shop.py" grow
	await_in 'handle_over_high' 1 app
	record
}

expect()
{
	verdict throttled waiting
	require 'memory\.high'
	forbid 'cpu\.max|io\.max|dirty'
}
