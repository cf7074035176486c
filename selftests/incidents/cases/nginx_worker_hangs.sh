# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# One of nginx's two workers opens a file on a FUSE mount whose server is stopped.
# The other, and the master, are idle.

stage()
{
	local server master

	start_bindfs
	blame bindfs
	server=$pid
	start_nginx /mnt
	master=$pid
	stop "$server"
	start curl -s --noproxy '*' 127.0.0.1:8080/index.html
	await_in 'request_wait_answer|fuse_simple_request' 1 nginx
	pid=$master
	record --children
}

expect()
{
	verdict waiting
	require nginx '\bFUSE\b' "$culprit"
	forbid 'epoll|sigsuspend'
}
