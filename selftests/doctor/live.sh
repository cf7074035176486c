#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# "sampctl doctor" on a real kernel: its verdict, and that its advice works.
# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

# diagnosis STATUS REGEX [WRAPPER...]: runs a copy of sampctl with no module beside it.
diagnosis()
{
	local status=0

	[ -e sampctl ] || cp "$(command -v sampctl)" .
	"${@:3}" ./sampctl doctor >said || status=$?
	expect_match "$2" "$(<said)"
	expect_equal "$1" "$status"
}

test_a_working_machine()
{
	diagnosis 0 "Linux $(uname -r | tr + .) on .*answering, with 0 sessions.*Ready"
	expect_match "both $(<"$SOURCE_DIR/../VERSION")" "$(<said)"
}

test_too_little_privilege()
{
	diagnosis 1 'lacks CAP_SYSLOG.*ok +module' setpriv --bounding-set -syslog
	diagnosis 1 'FAIL +privileges: .*user namespace' unshare --map-root-user
}

test_hidden_kernel_symbols()
{
	local setting=/proc/sys/kernel/kptr_restrict

	defer sysctl -q kernel.kptr_restrict="$(<"$setting")"
	echo 2 >"$setting"
	diagnosis 0 'note +kernel symbols: .*no names.*kptr_restrict=1'
}

test_a_module_that_is_not_loaded()
{
	local release cure

	release=$(uname -r | tr + .)
	eventually rmmod stacksampler
	defer sh -c "test -d /sys/module/stacksampler || insmod '$STACKSAMPLER_KO'"
	diagnosis 1 "not installed for this kernel.*make install"
	LC_ALL=C sed "s/vermagic=./vermagic=0/" "$STACKSAMPLER_KO" >stacksampler.ko
	diagnosis 1 "built for another kernel, 0${release:1}"
	cp "$STACKSAMPLER_KO" .
	diagnosis 1 "Run '(insmod [^']*)'"
	cure=${BASH_REMATCH[1]}
	$cure
	diagnosis 0 Ready
}

run_tests
