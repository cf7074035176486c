#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The module is missing, will not load, or is pulled away.

# shellcheck source=selftests/kmod/faults/common.sh
. "$(dirname "$0")/common.sh"

test_rmmod_is_refused_during_a_session()
{
	launch kmod/sampling/sleepers 2
	sample -F 100
	expect_error 1 'in use' rmmod stacksampler
	sampctl stop
	wait "$sampler"
	books_balance
	unload
}

test_not_loaded()
{
	unload
	expect_error 1 'not loaded.*(modprobe|insmod)' sampctl start --tgid 1 -d 1
	[ ! -e sampctl.data ] || fail "it left a recording"
}

run_tests
