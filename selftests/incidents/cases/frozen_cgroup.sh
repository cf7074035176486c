# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A busy process's cgroup is frozen.

stage()
{
	start sha256sum /dev/zero
	await has_run "$pid"
	echo 1 >"$cgroup/cgroup.freeze"
	await grep -qx 'frozen 1' "$cgroup/cgroup.events"
	record
}

expect()
{
	verdict stopped
	require 'frozen|freezer'
	forbid signal
}
