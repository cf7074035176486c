# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Clerks map small buffers, while "sweeper" keeps mmap_lock for long calls of
# mprotect(). They share a CPU, so that they sleep on the lock and do not spin.

stage()
{
	start_ready taskset -c 1 "$workloads/holders" mappings
	await_in 'vm_mmap_pgoff|vm_munmap' 3 clerk
	record
}

expect()
{
	verdict waiting
	require clerk 'mmap_lock|mmap lock|address.space' sweeper
	forbid deadlock "$DISK"
}
