# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# sqlite3 sits at its prompt, in a terminal that "script" relays.

stage()
{
	mkfifo keys
	start script -qc sqlite3 /dev/null <>keys >output
	await grep -q 'sqlite>' output
	await_quiet
	record --children
}

expect()
{
	healthy idle
}
