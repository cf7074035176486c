# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Four clerks want the GIL, which "cruncher" keeps during long calls into C.

stage()
{
	start_ready "$python" "$programs/shop.py" keep_interpreter
	await_in futex_wait 4 clerk
	record
}

expect()
{
	verdict waiting computing
	require '\bGIL\b|interpreter lock' cruncher
	forbid '_PyRuntime\+' deadlock
}
