#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Each mistake gets one line that says what to do, and its exit status.

# shellcheck source=selftests/cli/common.sh
. "$(dirname "$0")/common.sh"

# refused STATUS REGEX COMMAND...
refused()
{
	local status=0

	"${@:3}" >out 2>err || status=$?
	expect_match "$2" "$(<err)"
	expect_equal "$1" "$status"
	[[ $(<err) != *$'\n'* ]] || fail "more than a line: $(<err)"
	[ ! -s out ] && [ ! -e sampctl.data ]
}

test_no_such_process()
{
	refused 1 'no.* process.*4000000' sampctl start --tgid 4000000
	refused 1 'no.* process.*4000000' sampctl snapshot --tgid 4000000
}

test_thread_id_for_a_tgid()
{
	sleepers 2
	refused 1 "thread.* $target" sampctl start --tgid $((target + 1))
}

test_bad_rate()
{
	local rate

	for rate in 0 10001 -5 fast 1.5 ''; do
		refused 2 '1 to 10,?000' sampctl start -p $$ -F "$rate"
	done
}

test_other_bad_values()
{
	refused 2 'duration' sampctl start -p $$ -d soon
	refused 2 'tgid' sampctl start -p redis
	refused 2 'stack-size' sampctl start -p $$ --stack-size 1
	refused 2 'buffer-size' sampctl start -p $$ --buffer-size 1
	refused 2 'count' sampctl snapshot -p $$ -n 0
}

test_no_target()
{
	refused 2 'tgid' sampctl start
	refused 2 'tgid' sampctl snapshot
}

test_no_such_command()
{
	refused 127 'no-such-program' sampctl start -- no-such-program
}

test_no_session()
{
	local command

	for command in stop pause resume; do
		refused 1 'no session' sampctl "$command"
	done
	refused 1 'no.* session' sampctl stop 4000000
}

test_no_module()
{
	eventually rmmod stacksampler
	defer insmod "$STACKSAMPLER_KO"
	refused 1 'insmod|modprobe' sampctl start -p $$
	refused 1 'insmod|modprobe' sampctl status
}

test_no_privilege()
{
	cp "$(command -v sampctl)" .
	chmod 777 .
	refused 1 'root|sudo' setpriv --reuid 65534 --regid 65534 --clear-groups \
		./sampctl start -p $$
}

test_unwritable_output()
{
	refused 1 'missing/file' sampctl start -p $$ -o missing/file
	mkdir directory
	refused 1 'directory' sampctl start -p $$ -o directory
	refused 1 'missing/file' sampctl start -o missing/file -- touch ran
	[ ! -e ran ]
	no_session
}

test_full_standard_output()
{
	sleepers 1
	expect_error 1 'No space left' sh -c "sampctl snapshot -p $target >/dev/full"
	expect_error 1 'No space left' sh -c "sampctl start -p $target -d 0.1 >/dev/full"
	expect_equal whole "$(summary_field ending)"
}

run_tests
