# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# As rwsem_reader, but "idler" took and released the same rwsem after "auditor"
# did. The kernel remembers only "idler", so the holder cannot be known.

stage()
{
	start_staff auditor=read:2 idler=read:2:1
	start_staff 'clerk*3=write:2'
	record
}

expect()
{
	verdict waiting
	require clerk "$LOCK|rwsem" 'reader|reading'
	forbid idler deadlock
}
