# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A server has no descriptor left, so accept() fails at once, again and again.

stage()
{
	local server

	start_as shop "$python" -c "import resource, select, socket
server = socket.create_server(('127.0.0.1', 8080))
resource.setrlimit(resource.RLIMIT_NOFILE, (3, 3))
while select.select([server], [], []):
	try: server.accept()
	except OSError: pass"
	server=$pid
	await_in do_select 1 shop
	start curl -s --noproxy '*' 127.0.0.1:8080
	await has_run "$server"
	pid=$server record
}

expect()
{
	verdict computing
	require shop
}
