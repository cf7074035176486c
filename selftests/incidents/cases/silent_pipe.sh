# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# "sort" reads a pipe whose writer, "exporter", never writes. Nor does "archiver"
# write to its own pipe.

stage()
{
	ln -s /usr/bin/sleep exporter
	ln -s /usr/bin/sleep archiver
	start bash -c './archiver 1000 | cat & ./exporter 1000 | sort'
	await_in pipe_read 1 sort
	await_in nanosleep 2
	blame exporter "$(pgrep -P "$pid" -x exporter)"
	pid=$(pgrep -P "$pid" -x sort)
	record
}

expect()
{
	verdict waiting
	require sort pipe "$REPLY|input|empty|writer" "$culprit"
	forbid '\bfull\b' "$DISK" "$LOCK" archiver
}
