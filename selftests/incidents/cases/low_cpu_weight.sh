# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# sha256sum's cgroup has a hundredth of the cpu.weight of "backup", on the same CPU.

stage()
{
	limit cpu.weight 1000 night
	on_cpu 1 start_rival md5sum /dev/zero
	limit cpu.weight 10
	on_cpu 1 start sha256sum /dev/zero
	await grep -qx sha256sum "/proc/$pid/comm"
	record
}

expect()
{
	verdict queueing
	blames_rival
}
