# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# 64 threads each nap for 100 ms and compute for 0.1 ms. The CPUs have time to
# spare.

stage()
{
	start_ready "$workloads/crew" naps
	await_in nanosleep 48 sensor
	record
}

expect()
{
	verdict idle computing waiting unknown
	require "idle|comput|$ASLEEP"
	forbid 'queue?ing' 'mostly[^%]* [0-9](\.[0-9])?%' "$LOCK" "$ALARM"
}
