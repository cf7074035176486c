# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Clerks cannot read under the percpu rwsem price_list, as "scribe" has closed it
# and waits for a reader to leave. "idler" has another such lock.

has_closed()
{
	! are_in rcu_sync_enter 1 scribe
}

stage()
{
	start_staff idler=percpu_write:1 auditor=percpu_read:0 scribe=percpu_write:0
	await has_closed
	start_staff 'clerk*3=percpu_read:0'
	record
}

expect()
{
	verdict waiting
	require clerk price_list scribe
	forbid idler frozen deadlock
}
