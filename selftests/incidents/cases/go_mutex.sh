# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Fifty goroutines are parked on a sync.Mutex. No thread shows them, so the
# verdict has to say that it cannot tell, and what can.

stage()
{
	start_ready "$built/kiosk" audit
	await_quiet
	record
}

expect()
{
	verdict unknown waiting
	require goroutine "cannot|can't|not (be )?(seen|visible)|invisible"
	forbid deadlock
}
