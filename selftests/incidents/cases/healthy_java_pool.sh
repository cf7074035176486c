# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A JVM's pool of four threads has no jobs.

stage()
{
	start_java pool
	await_quiet
	record
}

expect()
{
	healthy idle
}
