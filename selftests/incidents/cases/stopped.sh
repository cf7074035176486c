# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A busy process got SIGSTOP.

stage()
{
	start sha256sum /dev/zero
	await grep -qx sha256sum "/proc/$pid/comm"
	await has_run "$pid"
	stop "$pid"
	record
}

expect()
{
	verdict stopped
	require 'stopped'
}
