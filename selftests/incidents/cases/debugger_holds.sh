# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A debugger has attached to the program, and sits at its prompt.

stage()
{
	local app

	start_as app sleep 1000
	app=$pid
	start_as debugger "$python" -c "import ctypes, time
ctypes.CDLL(None).ptrace(16, $app, 0, 0)
time.sleep(1000)"
	blame debugger
	await grep -q '^State:.t' "/proc/$app/status"
	pid=$app
	record
}

expect()
{
	verdict stopped
	require app 'debugg|trace' "$culprit"
}
