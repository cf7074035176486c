# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A client reads a unix socket. Its server, which has PID and network namespaces of
# its own, has taken the request and does something else. So has "archiver".

stage()
{
	start_party archiver serve mail.sock
	start_as mailer "$workloads/parties" read mail.sock
	ln -s "$workloads/parties" pricer
	start_ready unshare --pid --net --fork ./pricer serve prices.sock
	blame pricer "$(pgrep -P "$pid")"
	start_as app "$workloads/parties" read prices.sock
	await_in nanosleep 2
	await_in unix_stream_read_generic 1 app
	record
}

expect()
{
	verdict waiting
	require app "$REPLY" 'prices\.sock' "$culprit"
	forbid "$LOCK" archiver
}
