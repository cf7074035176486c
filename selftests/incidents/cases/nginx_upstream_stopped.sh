# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# nginx proxies a request to a server that is stopped. The client is the target.

stage()
{
	start_as backend "$python" -m http.server -b 127.0.0.1 8081 2>/dev/null
	await quietly curl --noproxy '*' 127.0.0.1:8081
	blame backend
	stop "$pid"
	start_nginx "$PWD"
	start curl -s --noproxy '*' 127.0.0.1:8080/backend
	await has_unread_request 8081
	record
}

expect()
{
	verdict waiting
	require curl "$REPLY" "$culprit"
}
