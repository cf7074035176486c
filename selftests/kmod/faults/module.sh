#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The module is missing, is pulled away, or calls what it must not.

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

# Before 6.4 these take vmap_area_lock, which a tick may find held on its own CPU.
# Debian's kernels have the fix, so the lockup itself cannot be staged.
test_copies_skip_the_usercopy_check()
{
	local imports forbidden=__check_object_size

	imports=$(eu-readelf -s "$STACKSAMPLER_KO" | awk '$7 == "UNDEF" { print $8 }')
	[[ $(uname -r) != 6.[1-3].* ]] || forbidden+='|copy_from_user_nofault'
	expect_match copy_from_kernel_nofault "$imports"
	! grep -xE "$forbidden" <<<"$imports" || fail "the module calls the above"
}

test_not_loaded()
{
	unload
	expect_error 1 'not loaded.*(modprobe|insmod)' sampctl start --tgid 1 -d 1
	[ ! -e sampctl.data ] || fail "it left a recording"
}

run_tests
