# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# tail -f follows a log that nobody writes to.

stage()
{
	touch log
	start tail -f log
	await_in 'poll|select|sleep' 1 tail
	await_quiet
	record
}

expect()
{
	healthy idle
}
