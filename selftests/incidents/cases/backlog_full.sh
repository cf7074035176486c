# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A client cannot connect, as "pricer" never accepts and its backlog is full.

stage()
{
	start_as pricer "$python" -c "import socket, time
door = socket.create_server(('127.0.0.1', 7000), backlog=0)
print('ready', flush=True)
time.sleep(1000)" >output
	blame pricer
	await grep -q ready output
	start bash -c 'exec 3<>/dev/tcp/127.0.0.1/7000 4<>/dev/tcp/127.0.0.1/7000 5<>/dev/tcp/127.0.0.1/7000'
	await has_timer on
	await_quiet
	record
}

expect()
{
	verdict waiting
	require connect '127\.0\.0\.1:7000' "$culprit"
}
