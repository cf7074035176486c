# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# logger writes to a datagram socket whose daemon, "syslogd", is stopped.

stage()
{
	start_as syslogd "$python" -c "import socket
log = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
log.bind('log.sock')
while True: log.recv(4096)"
	blame syslogd
	await test -S log.sock
	stop "$pid"
	seq 10000 >lines
	start logger -d -u log.sock -f lines
	await_in 'unix_wait_for_peer|sock_alloc_send' 1 logger
	record
}

expect()
{
	verdict waiting
	require logger 'room|full|send|write' "$culprit" stopped
}
