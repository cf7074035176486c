# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Clerks have waited since before the session for a driver's mutex on the heap,
# which "auditor" of another process has. "idler" has that of another device.

stage()
{
	start_staff idler=mutex:1 rival=mutex:1 auditor=mutex:2
	start_staff 'clerk*3=mutex:2'
	record
}

expect()
{
	verdict waiting
	require clerk "$LOCK" auditor
	forbid idler rival deadlock
}
