# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# nginx and its workers have one client, which keeps its connection open.

stage()
{
	start_nginx "$PWD"
	exec 7<>/dev/tcp/127.0.0.1/8080
	printf 'GET /health HTTP/1.1\r\nHost: a\r\n\r\n' >&7
	read -r <&7
	await_quiet
	record --children
}

expect()
{
	healthy idle
}
