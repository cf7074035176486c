# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# redis has no clients.

stage()
{
	start_redis
	await_quiet
	record
}

expect()
{
	healthy idle
}
