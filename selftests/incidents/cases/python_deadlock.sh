# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Two Python threads take two locks crosswise.

stage()
{
	start_ready "$python" "$programs/shop.py" lock_crosswise
	await_in futex_wait 2 teller
	await_quiet
	record
}

expect()
{
	verdict waiting deadlock
	require teller "$LOCK" 'teller/|each other'
	forbid '\bGIL\b'
}
