# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Huge pages have taken most of the machine's memory, and a program scans a mapped
# disk. It has to reclaim by itself, since kswapd shares its CPU at the lowest
# priority. A bystander is at a cgroup's limit.

stage()
{
	local kswapd plain=$cgroup

	null_disk 0 irqmode=0
	limit memory.high 8M night
	start_bystander "$loads" grow_table
	cgroup=$plain
	kswapd=$(pgrep -x kswapd0)
	taskset -cp 1 "$kswapd" >/dev/null
	defer quietly taskset -cp 0,1 "$kswapd"
	chrt --idle -p 0 "$kswapd"
	defer chrt --other -p 0 "$kswapd"
	defer sysctl -q vm.nr_hugepages=0
	sysctl -q vm.nr_hugepages="$(awk '/^MemFree/ { print int($2 / 2048) - 120 }' /proc/meminfo)"
	on_cpu 1 start_as app "$loads" scan_mapping /dev/nullb0
	await grep -qE '^allocstall_.* [1-9][0-9]' /proc/vmstat
	record
}

expect()
{
	verdict computing throttled waiting
	require 'reclaim|page.faults?' "machine's memory"
	forbid 'indexer|night|memory\.(high|max)'
}
