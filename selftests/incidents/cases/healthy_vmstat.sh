# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# vmstat prints a line each second.

stage()
{
	start vmstat 1 >/dev/null
	await_in nanosleep 1 vmstat
	record
}

expect()
{
	healthy idle waiting
	require "$ASLEEP"
}
