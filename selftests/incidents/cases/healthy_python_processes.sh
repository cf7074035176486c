# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A multiprocessing.Pool has nothing to do, and its parent awaits a connection.

stage()
{
	start_ready "$python" "$programs/shop.py" idle_processes
	await_quiet
	record --children
}

expect()
{
	healthy idle
}
