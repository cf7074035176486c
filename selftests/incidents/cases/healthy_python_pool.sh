# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A Python server waits in accept(), and its pool of four threads has no jobs.

stage()
{
	start_ready "$python" "$programs/shop.py" idle_pool
	await_quiet
	record
}

expect()
{
	healthy idle
}
