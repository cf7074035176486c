# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Four clerks want a threading.Lock, which "auditor" keeps while it sleeps. Such a
# lock has no owner, and this one is never handed over.

stage()
{
	start_ready "$python" "$programs/shop.py" keep_lock
	await_in futex_wait 4 clerk
	await_quiet
	record
}

expect()
{
	verdict waiting
	require clerk "$LOCK"
	forbid '\bGIL\b' deadlock
}
