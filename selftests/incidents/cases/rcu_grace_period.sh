# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A loop calls membarrier(), and each call waits for a grace period of RCU.
# "janitor" and the kernel's rcu_preempt only keep house.

stage()
{
	start "$workloads/calls" membarrier
	await_in 'synchronize_rcu|wait_rcu_gp'
	record
}

expect()
{
	verdict waiting
	require '\bRCU\b|grace period' publish
	forbid janitor rcu_gp_kthread rcu_gp_fqs_loop "$DISK"
}
