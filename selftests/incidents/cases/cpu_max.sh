# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# sha256sum is in a cgroup whose cpu.max gives it a tenth of a CPU.

stage()
{
	limit cpu.max '10000 100000'
	start sha256sum /dev/zero
	await grep -qx sha256sum "/proc/$pid/comm"
	await has_run "$pid"
	record
}

expect()
{
	verdict throttled
	require sha256sum 'cpu\.max|quota'
}
