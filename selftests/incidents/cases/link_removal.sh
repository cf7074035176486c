# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# ip makes and removes virtual cables, and each removal awaits RCU.

stage()
{
	defer sh -c 'ip link delete near0 2>/dev/null || true'
	defer end_programs
	yes $'link add near0 type veth peer far0\nlink delete near0' | head -n 20000 >commands || true
	start ip -batch commands
	await_in 'rcu_barrier|synchronize_rcu' 1 ip
	record
}

expect()
{
	verdict waiting computing
	require '"ip"' 'RCU|kernel'
}
