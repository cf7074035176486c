# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Python's asyncio has nothing to do but await a server that is stopped.

stage()
{
	start_party archiver serve 127.0.0.1 7001
	start_party pricer serve 127.0.0.1 7000
	blame pricer
	stop "$pid"
	start "$python" -c "import asyncio
async def ask():
	reader, writer = await asyncio.open_connection('127.0.0.1', 7000)
	writer.write(b'price')
	await reader.readline()
asyncio.run(ask())"
	await has_unread_request 7000
	await_quiet
	record
}

expect()
{
	verdict waiting
	require '127\.0\.0\.1:7000' "$culprit" stopped
	forbid "$LOCK" archiver
}
