# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Four porters try a flag and sleep, again and again. Nobody will ever clear it.

stage()
{
	start_ready "$built/office" polled_lock
	await_in nanosleep 4 porter
	record
}

expect()
{
	verdict waiting
	require porter take_key "$ASLEEP"
}
