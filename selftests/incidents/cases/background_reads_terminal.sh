# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A job in the background reads its terminal, and so is stopped.

stage()
{
	start script -qc "bash --norc -ic 'head -n 1 & sleep 1000'" /dev/null </dev/zero >/dev/null
	await quietly pgrep -x head
	pid=$(pgrep -x head)
	await grep -q '^State:.T' "/proc/$pid/status"
	record
}

expect()
{
	verdict stopped
	require head stopped
}
