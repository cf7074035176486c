# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A JVM collects garbage without end, as its heap is full.

stage()
{
	start_ready /usr/bin/java -Xmx16m -XX:+UseSerialGC -Xlog:gc -cp "$built" Bank hoard
	await grep -q 'GC(12) Pause Full' output
	record
}

expect()
{
	verdict waiting computing
	require 'collection|\bGC\b|garbage'
}
