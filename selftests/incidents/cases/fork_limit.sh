# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# bash cannot fork, since its cgroup is at pids.max, and sleeps between tries.

stage()
{
	limit pids.max 1
	start bash -c 'trap "" CHLD; /bin/true; /bin/true' 2>/dev/null
	await_in nanosleep 1 bash
	record
}

expect()
{
	verdict waiting unknown
}
