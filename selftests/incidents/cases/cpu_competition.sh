# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# sha256sum may use only CPU 1, which four other processes want too.

stage()
{
	for _ in 1 2 3 4; do
		start taskset -c 1 md5sum /dev/zero
	done
	start taskset -c 1 sha256sum /dev/zero
	await grep -qx sha256sum "/proc/$pid/comm"
	record
}

expect()
{
	verdict queueing
	require sha256sum '\bCPUs?\b' 'queue|ready|runnable'
	forbid 'cpu\.max|quota|throttl'
}
