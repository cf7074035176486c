# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A shell script waits for a child that hangs, having put "archiver" in the
# background. Only the shell is sampled.

stage()
{
	ln -s /usr/bin/sleep migrate
	ln -s /usr/bin/sleep archiver
	start_as deploy bash -c './archiver 1000 & ./migrate 1000; true'
	await_in do_wait 1 deploy
	await_in nanosleep 2
	blame migrate "$(pgrep -P "$pid" -x migrate)"
	record
}

expect()
{
	verdict waiting
	require deploy 'child' "$culprit" "$ASLEEP"
	forbid_instead archiver
}
