# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A shell awaits the end of $(...), whose pipe a daemon has inherited.

stage()
{
	ln -s /usr/bin/sleep agent
	# shellcheck disable=SC2016 # For that shell.
	start bash -c 'output=$(./agent 1000 &)'
	await_in nanosleep 1 agent
	blame agent "$(pgrep -x agent)"
	await_quiet
	record
}

expect()
{
	verdict waiting
	require bash pipe "$culprit"
}
