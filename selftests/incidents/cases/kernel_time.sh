# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# dd reads /dev/urandom, and so computes in the kernel, hardly in its own code.

stage()
{
	start dd if=/dev/urandom of=/dev/null bs=1M
	await has_run "$pid"
	record
}

expect()
{
	verdict computing
	require 'kernel' 'random|chacha'
	forbid "$DISK"
}
