# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A client sends to a server in a container, which does not read. "archiver" listens
# on the same port outside.

stage()
{
	start_party archiver serve 0.0.0.0 7000
	second_network
	ln -s "$workloads/parties" collector
	start_ready ip netns exec far ./collector serve 192.0.2.2 7000
	blame collector
	start_as app "$workloads/parties" upload 192.0.2.2 7000
	await has_timer persist
	record
}

expect()
{
	verdict waiting
	require app window '192\.0\.2\.2:7000' "$culprit"
	forbid "$LOCK" archiver
}
