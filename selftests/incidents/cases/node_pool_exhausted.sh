# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# All four threads of Node's pool open a FIFO that nobody writes to, while its loop listens.

stage()
{
	mkfifo orders
	start /usr/bin/node -e 'net.createServer().listen(8080)
for (let i = 0; i < 6; i++) fs.readFile("orders", () => {})'
	await_in 'fifo_open|wait_for_partner' 4
	await_quiet
	record
}

expect()
{
	verdict waiting
	require orders FIFO
}
