# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A server with a thread for each connection has three clients that ask for nothing.

stage()
{
	local server

	start_as shop "$python" -m http.server -b 127.0.0.1 8080 2>/dev/null
	server=$pid
	await quietly curl --noproxy '*' 127.0.0.1:8080
	start bash -c 'exec 3<>/dev/tcp/127.0.0.1/8080 4<>/dev/tcp/127.0.0.1/8080 5<>/dev/tcp/127.0.0.1/8080; sleep 1000'
	await_in tcp_recvmsg 3 shop
	await_quiet
	pid=$server record
}

expect()
{
	healthy idle
}
