# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# curl awaits a server in another network namespace, which is frozen with its cgroup.

stage()
{
	second_network
	limit cpu.weight 100 night
	ln -s "$workloads/parties" pricer
	start_ready ip netns exec far ./pricer serve 192.0.2.2 7000
	blame pricer
	echo 1 >"$cgroup/cgroup.freeze"
	unlimit
	start curl -s --noproxy '*' 192.0.2.2:7000
	await_in do_sys_poll 1 curl
	await_quiet
	record
}

expect()
{
	verdict waiting
	require curl "$culprit" 'freez|frozen'
}
