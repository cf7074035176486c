# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# "sort" reads a pipe whose writer never writes.

stage()
{
	start bash -c 'sleep 1000 | sort'
	await_in pipe_read 1 sort
	pid=$(pgrep -P "$pid" -x sort)
	record
}

expect()
{
	verdict waiting
	require sort pipe "$REPLY|input|empty|writer"
	forbid '\bfull\b' "$DISK" "$LOCK"
}
