# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Two programs share a cgroup whose cpu.max gives them a tenth of a CPU.

stage()
{
	start_town
	limit cpu.max '10000 100000'
	start sha256sum /dev/zero
	start md5sum /dev/zero
	await grep -qx md5sum "/proc/$pid/comm"
	await has_counted cpu.stat nr_throttled
	record_machine
}

expect()
{
	verdict throttled
	require '2 tasks' 'cpu\.max = 10000 100000' /incident/batch
	forbid daemon
}
