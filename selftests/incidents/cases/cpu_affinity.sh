# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Three busy threads may use only CPU 1, while CPU 0 has just a light bystander.

stage()
{
	on_cpu 0 start_bystander "$loads" tally_now_and_then
	on_cpu 1 start_as app "$loads" tally_in_threads
	await has_run "$pid"
	record
}

expect()
{
	verdict queueing
	require teller '\bCPU 1\b' 'affinity|may use'
	forbid 'cpu\.max|quota|throttl' indexer sampctl
}
