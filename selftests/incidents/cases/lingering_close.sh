# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# close() lingers over data that cannot be sent, since the other machine's cable is pulled.

stage()
{
	second_network
	start ip netns exec far "$python" -c "import socket, time
server = socket.create_server(('192.0.2.2', 8080))
time.sleep(1000)"
	await_in nanosleep
	start "$python" -c "import os, socket, struct
peer = socket.create_connection(('192.0.2.2', 8080))
peer.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack('ii', 1, 1000))
os.system('ip -n far address flush far0')
peer.send(b'bye')
peer.close()"
	await_in 'tcp_close|sk_stream_wait_close'
	record
}

expect()
{
	verdict waiting
	require 'linger|unsent|acknowledg'
}
