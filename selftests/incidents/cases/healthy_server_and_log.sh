# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A server with no clients writes its log through tee.

stage()
{
	start sh -c "redis-server --bind 127.0.0.1 --save '' | tee log >/dev/null"
	await quietly redis-cli ping
	await_quiet
	record --children
}

expect()
{
	healthy idle
}
