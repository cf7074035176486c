#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Idle servers raise no alarm if sock_diag cannot say what their sockets are for.

# shellcheck source=selftests/waits/rivals/common.sh
. "$(dirname "$0")/../rivals/common.sh"

MODPROBE=/proc/sys/kernel/modprobe

set_modprobe()
{
	echo "$1" >"$MODPROBE"
}

# without_sock_diag SCRIPT: the kernel runs this when it wants those modules.
without_sock_diag()
{
	local module

	for module in {tcp,udp,inet,unix}_diag; do
		[ ! -e "/sys/module/$module/initstate" ] || rmmod "$module"
	done
	! grep -q /tcp_diag.ko "/lib/modules/$(uname -r)/modules.builtin" ||
		skip "sock_diag is built in"
	printf '#!/bin/sh\n%s\n' "$1" >modprobe
	chmod +x modprobe
	defer set_modprobe "$(<"$MODPROBE")"
	set_modprobe "$PWD/modprobe"
}

# A pool polls its listener, and a server reads a client that has sent nothing.
expect_no_alarm()
{
	local pool

	start_ready "$workloads/crew" pool
	await_in do_sys_poll 1 app
	pool=$pid
	start_party server serve 127.0.0.1 7000
	exec 3<>/dev/tcp/127.0.0.1/7000
	await_in sk_wait_data 1 server

	sampctl start -d 0.5 --tgid "$pool" --tgid "$pid" >/dev/null
	expect_equal 'poll_one=unknown socket_receive=unknown' \
		"$(sampctl report --view waits --format json | jq -r '[.rows[] |
			select(.kind == "poll" or .kind == "socket") |
			.reason + "=" + .class] | sort | join(" ")')"
	sampctl report >summary
	! grep -iE 'stuck|reply' summary || fail "a false alarm"
	grep -q 'it may only be waiting for work' summary
}

test_modules_that_are_missing()
{
	set_up
	without_sock_diag 'exit 1'
	expect_no_alarm
}

test_modules_that_load_too_slowly()
{
	set_up
	touch slow
	defer rm slow
	without_sock_diag "while [ -e '$PWD/slow' ]; do sleep 1; done; exit 1"
	expect_no_alarm
	grep -q 'did not end in time' summary
}

# For the programs that run after this one.
trap load_sock_diag EXIT
run_tests
