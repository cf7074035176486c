# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# "auditor" sleeps in a driver with mmap_lock held for reading, and clerks are in
# mmap(). "idler" has that of another process.

stage()
{
	start_staff idler=mmap_read
	start_staff auditor=mmap_read 'clerk*3=map'
	record
}

expect()
{
	verdict waiting
	require clerk 'mmap_lock|mmap lock|address.space' auditor
	forbid idler deadlock
}
