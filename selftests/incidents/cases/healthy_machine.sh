# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Idle daemons, Redis, nginx, a log filter, and the kernel threads of a file system.

stage()
{
	start_town
	ram_disk
	file_system xfs /dev/ram0
	start_redis
	start_nginx "$PWD"
	: >log
	start sh -c 'tail -f log | grep error'
	await_in pipe_read 1 grep
	await_quiet
	record_machine
}

expect()
{
	healthy idle
}
