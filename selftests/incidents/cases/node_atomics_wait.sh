# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Node's main thread is in Atomics.wait(), and nobody will notify it, so its server takes no client.

stage()
{
	start_ready /usr/bin/node -e 'net.createServer().listen(8080, () => {
	fs.writeSync(1, "ready\n")
	Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)
})'
	await_quiet
	record
}

expect()
{
	verdict waiting unknown
	require 'node' 'Atomics|FutexEmulation|condition'
}
