# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A client sends a datagram from an unconnected socket to a machine that never answers, and awaits the reply.

stage()
{
	second_network
	ip neighbour add 192.0.2.9 lladdr 02:00:00:00:00:09 dev near0
	start "$python" -c "import socket
client = socket.socket(type=socket.SOCK_DGRAM)
client.sendto(b'time?', ('192.0.2.9', 123))
client.recv(64)"
	await_in 'udp_recvmsg'
	record
}

expect()
{
	verdict waiting unknown
	require udp
}
