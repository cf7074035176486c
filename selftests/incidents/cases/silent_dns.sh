# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The name server never answers, so getaddrinfo() times out each second and asks
# again.

stage()
{
	printf 'nameserver 127.0.0.1\noptions timeout:1 attempts:5\n' >resolv.conf
	mount --bind resolv.conf /etc/resolv.conf
	defer umount /etc/resolv.conf
	start_ready "$python" "$programs/shop.py" ignore_queries
	blame app
	start "$python" "$programs/shop.py" resolve
	await_in do_sys_poll 1 app
	DURATION=3s record
}

expect()
{
	verdict waiting
	require '\bDNS\b|name server|resolver|:53\b' "$REPLY|time[sd]? ?out|look.?up" "$culprit"
	forbid "$LOCK"
}
