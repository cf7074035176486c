# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# ssh-agent has no clients.

stage()
{
	start ssh-agent -D -a agent.sock >/dev/null
	await test -S agent.sock
	await_quiet
	record
}

expect()
{
	healthy idle
}
