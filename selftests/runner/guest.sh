# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Work that a guest does once, because it is slow under emulation.

# Spares each sampctl the time to inflate it. The guest's copy is in its private
# overlay, and the host's tests still read the file compressed.
inflate_libc_debug_info()
{
	local id file

	id=$(eu-readelf -n /lib/x86_64-linux-gnu/libc.so.6 | sed -n 's/.*Build ID: //p')
	file=/usr/lib/debug/.build-id/${id:0:2}/${id:2}.debug
	[ ! -e "$file" ] || eu-elfcompress -q -t none "$file"
}

# The first question about a socket has the kernel load these. On a busy host that
# takes longer than sampctl waits for an answer: see waits/peers/no_roles.sh.
load_sock_diag()
{
	modprobe -qa unix_diag tcp_diag udp_diag || true
}
