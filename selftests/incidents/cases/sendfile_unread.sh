# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Python sends a file with sendfile() to a client that sleeps instead of reading.

stage()
{
	truncate -s 1G video
	start_as player "$python" -c "import socket, time
server = socket.create_server(('127.0.0.1', 8080))
kept = server.accept()
time.sleep(1000)"
	blame player
	await_in accept 1 player
	start "$python" -c "import socket
socket.create_connection(('127.0.0.1', 8080)).sendfile(open('video', 'rb'))"
	await has_unread_request 8080
	await_quiet
	record
}

expect()
{
	verdict waiting
	require 'room|full|send|write' "$culprit"
}
