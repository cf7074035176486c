# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# top redraws its terminal once a second.

stage()
{
	mkfifo keys
	start env TERM=vt100 script -qc 'exec top -d 1 -p 1' /dev/null <>keys >screen
	await grep -q PID screen
	pid=$(pgrep -x top) record
}

expect()
{
	healthy idle
}
