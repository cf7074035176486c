# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A server of one thread awaits the request of a client that sends none, while others queue to be accepted.

stage()
{
	local server

	start_as shop "$python" -c "import http.server as h
h.HTTPServer(('127.0.0.1', 8080), h.SimpleHTTPRequestHandler).serve_forever()" 2>/dev/null
	server=$pid
	await quietly curl --noproxy '*' 127.0.0.1:8080
	start_rival bash -c 'exec 3<>/dev/tcp/127.0.0.1/8080; kill -STOP $$'
	await_in tcp_recvmsg 1 shop
	start_bystander curl -s --noproxy '*' 127.0.0.1:8080
	await_in do_sys_poll 1 indexer
	await_quiet
	pid=$server record
}

expect()
{
	verdict waiting
	require shop 'accept|queue'
	blames_rival
}
