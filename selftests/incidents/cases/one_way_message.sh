# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# An asyncio server with no clients said hello to its log collector a while ago. A request
# that is never answered would look the same, so the verdict may only be in doubt.

stage()
{
	start_as collector "$python" -c "import socket
peer, _ = socket.create_server(('127.0.0.1', 5140)).accept()
while peer.recv(4096): pass"
	await_in accept 1 collector
	start_ready "$python" "$programs/shop.py" ship_logs
	sleep 3
	record
}

expect()
{
	healthy idle unknown
	require 'cannot tell|as far as can be told' 5140
}
