# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# curl connects to a machine that drops every packet.

stage()
{
	second_network
	ip neighbour add 192.0.2.9 lladdr 02:00:00:00:00:09 dev near0
	start curl -s --noproxy '*' 192.0.2.9:443
	await has_timer on
	record
}

expect()
{
	verdict waiting
	require curl connect '192\.0\.2\.9:443'
}
