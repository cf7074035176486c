# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Python's http.server has no client.

stage()
{
	start "$python" -m http.server --bind 127.0.0.1 8080 >/dev/null 2>&1
	await quietly curl -f --noproxy '*' 127.0.0.1:8080
	await_quiet
	record
}

expect()
{
	healthy idle
}
