# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# nginx answers ten requests a second.

stage()
{
	local master

	start_nginx "$PWD"
	master=$pid
	start curl -s --noproxy '*' --rate 10/s '127.0.0.1:8080/health?[1-10000]'
	await_in 'nanosleep|poll' 1 curl
	pid=$master record --children
}

expect()
{
	healthy idle
}
