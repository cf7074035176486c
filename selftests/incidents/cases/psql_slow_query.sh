# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# psql awaits a query that sleeps in the server.

stage()
{
	start_postgresql
	start psql -qc 'select pg_sleep(1000)'
	await quietly pgrep -f 'postgres:.*SELECT'
	blame postgres "$(pgrep -f 'postgres:.*SELECT')"
	record
}

expect()
{
	verdict waiting
	require "$REPLY" 5432 "$culprit" "$ASLEEP"
	forbid "$LOCK"
}
