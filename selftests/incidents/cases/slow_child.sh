# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A shell script waits for a child that hangs. Only the shell is sampled.

stage()
{
	start_as deploy bash -c 'sleep 1000; true'
	await_in do_wait 1 deploy
	record
}

expect()
{
	verdict waiting
	require deploy 'child'
}
