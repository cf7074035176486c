# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# sha256sum computes, with a CPU to itself.

stage()
{
	start sha256sum /dev/zero
	await has_run "$pid"
	record
}

expect()
{
	healthy computing
	require sha256sum
}
