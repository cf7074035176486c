# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A commit awaits a synchronous standby that does not exist. The client is the target.

stage()
{
	start_postgresql
	psql -qc "alter system set synchronous_standby_names = 'east'" -c 'select pg_reload_conf()' >/dev/null
	sleep 1
	start psql -qc 'create table sales (n int)'
	await quietly pgrep -f 'postgres:.*waiting for'
	record
}

expect()
{
	verdict waiting
	require psql standby
}
