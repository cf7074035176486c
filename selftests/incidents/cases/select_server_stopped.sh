# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# select() waits for an eventfd and for the reply of a server that is stopped. So is
# "archiver", on another port.

stage()
{
	start_party archiver serve 127.0.0.1 7001
	stop "$pid"
	start_party pricer serve 127.0.0.1 7000
	blame pricer
	stop "$pid"
	start_as app "$workloads/parties" select 127.0.0.1 7000
	await_in 'do_select' 1 app
	record
}

expect()
{
	verdict waiting
	require app "$REPLY" '127\.0\.0\.1:7000' "$culprit" stopped
	forbid "$LOCK" archiver
}
