# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A client cannot connect to a unix socket, as "pricer" is stopped and its backlog is full.

stage()
{
	start_as pricer "$python" -c "import socket
door = socket.socket(socket.AF_UNIX)
door.bind('prices.sock')
door.listen(0)
print('ready', flush=True)
door.accept()" >output
	blame pricer
	await grep -q ready output
	stop "$pid"
	start_as app "$python" -c "import socket
calls = [socket.socket(socket.AF_UNIX) for _ in range(3)]
for call in calls: call.connect('prices.sock')"
	await_in unix_wait_for_peer 1 app
	record
}

expect()
{
	verdict waiting
	require app connect 'prices\.sock' "$culprit" stopped
}
