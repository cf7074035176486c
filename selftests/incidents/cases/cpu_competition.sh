# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# sha256sum may use only CPU 1, which four other processes want too. A bystander
# keeps CPU 0 busy.

stage()
{
	on_cpu 0 start_bystander md5sum /dev/zero
	renice -n 19 -p "$pid" >/dev/null
	for _ in 1 2 3 4; do
		on_cpu 1 start_as miner md5sum /dev/zero
	done
	on_cpu 1 start sha256sum /dev/zero
	await grep -qx sha256sum "/proc/$pid/comm"
	record
}

expect()
{
	verdict queueing
	require sha256sum '\bCPU 1\b' 'queue|ready|runnable' miner
	forbid 'cpu\.max|quota|throttl' indexer sampctl
}
