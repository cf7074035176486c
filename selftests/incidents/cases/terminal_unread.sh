# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# seq writes to a terminal whose emulator, "script", is stopped.

stage()
{
	mkfifo keys
	start script -qc 'exec seq 1000000000' /dev/null <>keys >/dev/null
	blame script
	await quietly pgrep -x seq
	stop "$pid"
	await_in n_tty_write 1 seq
	await_quiet
	pid=$(pgrep -x seq)
	record
}

expect()
{
	verdict waiting
	require seq 'terminal|/dev/pts' "$culprit" stopped
}
