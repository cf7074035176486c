# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# sha256sum is in a cgroup whose cpu.max gives it a tenth of a CPU. The parent's
# quota is ample, and a bystander is throttled by a quota of its own.

stage()
{
	limit cpu.max '25000 100000' night
	start_bystander md5sum /dev/zero
	limit cpu.max '10000 100000'
	echo '150000 100000' >"$cgroups/cpu.max"
	start sha256sum /dev/zero
	await grep -qx sha256sum "/proc/$pid/comm"
	await has_counted cpu.stat nr_throttled
	record
}

expect()
{
	verdict throttled
	require sha256sum 'cpu\.max' '\b10000 100000\b' /incident/batch
	forbid 'night|25000|150000' indexer
}
