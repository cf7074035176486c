# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# An asyncio server has no client.

stage()
{
	start_ready "$python" -u -c 'if True:
		import asyncio
		async def main():
			server = await asyncio.start_server(print, "127.0.0.1", 8080)
			print("ready")
			await server.serve_forever()
		asyncio.run(main())'
	await_quiet
	record
}

expect()
{
	healthy idle
}
