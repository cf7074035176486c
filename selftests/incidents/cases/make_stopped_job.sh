# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# make runs two jobs at once. One has ended, and the other is stopped.

stage()
{
	ln -s /usr/bin/sleep linker
	printf 'all: a b\na:\n\t./linker 1000\nb:\n\ttrue\n' >Makefile
	start make -s -j2
	await_in nanosleep 1 linker
	blame linker "$(pgrep -x linker)"
	stop "$(pgrep -x linker)"
	await_quiet
	record
}

expect()
{
	verdict waiting
	require make "$culprit" stopped
}
