# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# nginx's master and two workers have no clients.

stage()
{
	start_nginx "$PWD"
	await_quiet
	record --children
}

expect()
{
	healthy idle
}
