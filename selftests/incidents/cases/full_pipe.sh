# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# "yes" writes to a pipe whose reader never reads.

stage()
{
	start bash -c 'yes | sleep 1000'
	await_in pipe_write 1 yes
	pid=$(pgrep -P "$pid" -x yes)
	record
}

expect()
{
	verdict waiting
	require pipe 'full|room|space|reader|drain|to write|writing'
	forbid "$DISK" "$LOCK"
}
