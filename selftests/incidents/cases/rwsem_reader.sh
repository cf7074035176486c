# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Clerks want to write under an rwsem that "auditor" has for reading. "idler" reads
# under another.

stage()
{
	start_staff auditor=read:2 idler=read:1
	start_staff 'clerk*3=write:2'
	record
}

expect()
{
	verdict waiting
	require clerk "$LOCK|rwsem" auditor 'probably|likely'
	forbid idler deadlock
}
