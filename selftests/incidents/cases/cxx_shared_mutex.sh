# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Three filers want a std::shared_mutex that "auditor" reads under while it sleeps.

stage()
{
	start_ready "$built/office" slow_reader
	await_in futex_wait 3 filer
	record
}

expect()
{
	verdict waiting
	require filer 'rwlock' auditor
	forbid deadlock 'held by "?filer'
}
