# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# An interactive bash waits at its prompt, on a terminal.

stage()
{
	mkfifo keys
	start script -qc 'exec bash --norc -i' /dev/null <>keys >screen
	await grep -q 'bash.*# ' screen
	await_quiet
	pid=$(pgrep -P "$pid")
	record
}

expect()
{
	healthy idle
}
