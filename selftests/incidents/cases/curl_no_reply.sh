# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# curl polls a connection to nginx, whose workers are stopped, and times out each
# second to poll again. "archiver", another server, is stopped too.

stage()
{
	local worker

	start_party archiver serve 127.0.0.1 7001
	stop "$pid"
	start_nginx "$PWD"
	remember culprit "\\bnginx/($(pgrep -d '|' -P "$pid"))\\b"
	for worker in $(pgrep -P "$pid"); do
		stop "$worker"
	done
	start curl -s --noproxy '*' 127.0.0.1:8080/health
	await has_unread_request 8080
	await_in 'do_sys_poll' 1 curl
	record
}

expect()
{
	verdict waiting
	require curl "$REPLY" '127\.0\.0\.1:8080' "$culprit" stopped
	forbid "$LOCK" archiver
}
