# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A client connects to another machine, which never answers, so all that can be
# known is the endpoint. "archiver" listens on the same port here.

stage()
{
	start_party archiver serve 0.0.0.0 7000
	second_network
	ip neighbour add 192.0.2.3 lladdr 02:00:00:00:00:03 dev near0
	start_as app "$workloads/parties" read 192.0.2.3 7000
	await_in 'inet_stream_connect' 1 app
	record
}

expect()
{
	verdict waiting
	require app connect '192\.0\.2\.3:7000'
	forbid "$LOCK" archiver
}
