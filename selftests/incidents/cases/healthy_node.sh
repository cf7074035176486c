# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# An HTTP server in Node has no clients.

stage()
{
	start_ready /usr/bin/node -e \
		'http.createServer().listen(8080, "127.0.0.1", () => console.log("ready"))'
	await_quiet
	record
}

expect()
{
	healthy idle
}
