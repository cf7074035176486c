#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A locked-down kernel, as under Secure Boot. It cannot be undone.

# shellcheck source=selftests/kmod/faults/common.sh
. "$(dirname "$0")/common.sh"

test_confidentiality_ends_sessions_and_refuses_new_ones()
{
	mount -t securityfs securityfs /sys/kernel/security
	launch kmod/sampling/sleepers 2
	sample -F 100 2>errors
	echo confidentiality >/sys/kernel/security/lockdown

	wait "$sampler" && fail "sampctl claims success"
	expect_match 'locked down|lockdown' "$(<errors)"
	expect_error 1 'locked down|lockdown' sampctl snapshot --tgid "$target"
	expect_error 1 'locked down|lockdown' sampctl status
}

test_unsigned_module_is_explained()
{
	[ -e /sys/module/module/parameters/sig_enforce ] ||
		skip "this kernel checks no signatures"
	rmmod stacksampler
	expect_error 1 'not permitted|rejected' insmod "$STACKSAMPLER_KO"
	expect_error 1 'doctor' sampctl start --tgid 1 -d 1
	expect_match 'sign' "$(sampctl doctor 2>&1 || true)"
}

run_tests
