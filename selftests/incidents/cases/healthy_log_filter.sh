# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# grep filters what "tail -f" prints of a log that nobody writes.

stage()
{
	: >log
	start sh -c 'tail -f log | grep error'
	await_in pipe_read 1 grep
	await_quiet
	record --children
}

expect()
{
	healthy idle
}
