# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Only the master of an idle nginx is sampled.

stage()
{
	start_nginx "$PWD"
	await_quiet
	record
}

expect()
{
	healthy idle
}
