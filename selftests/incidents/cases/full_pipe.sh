# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# "yes" writes to a pipe whose reader, "loader", never reads. Nor does "archiver"
# read its own pipe.

stage()
{
	ln -s /usr/bin/sleep loader
	ln -s /usr/bin/sleep archiver
	start bash -c 'cat /dev/zero | ./archiver 1000 & yes | ./loader 1000'
	await_in pipe_write 2
	await_in nanosleep 2
	blame loader "$(pgrep -P "$pid" -x loader)"
	pid=$(pgrep -P "$pid" -x yes)
	record
}

expect()
{
	verdict waiting
	require pipe 'full|room|space|reader|drain|to write|writing' "$culprit"
	forbid "$DISK" "$LOCK" archiver
}
