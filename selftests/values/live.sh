#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What start and snapshot keep and print with --values, and without it.

# shellcheck source=selftests/values/common.sh
. "$(dirname "$0")/common.sh"

test_waits_at_one_stack_keep_their_own_values()
{
	start "$shelves"
	expect_match 'holds the values of arguments' \
		"$(sampctl start --values -p "$pid" -F 1000 -d 1)"
	expect_match '^(88|89|90|91) (9|10|11|12)$' "$(percent 7) $(percent 3)"
	sampctl symbolize -o named.data &>/dev/null
	expect_equal "$(percent 7)" "$(percent 7 named.data)"
}

test_none_without_the_option()
{
	start "$shelves"
	expect_no_match 'values' "$(sampctl start -p "$pid" -d 100ms)"
	expect_no_match 'order_id=|"arguments"' "$(sampctl report --view samples -n 0 --format json)"
	expect_error 1 'has no values' sampctl report --view values --function fetch
}

test_snapshot_tells_threads_apart_and_leaves_out_outsiders()
{
	local text price=12.5

	# There it is in a vector register.
	[ "$(uname -m)" != aarch64 ] || price='<unavailable>'
	start "$shelves"
	eventually grep -q do_wait "/proc/$pid/wchan"
	text=$(sampctl snapshot --values -p "$pid")
	expect_match "u fill_order\(order_id=<varies>, price=$price\) shelves.c:[0-9]+[^$nl]*
 +order_id=2  in threads [0-9]+ [0-9]+
 +order_id=1  in thread [0-9]+$nl" "$text"
	expect_match 'outside the target.* u keep +shelves.c' "$text"
	expect_no_match secret= "$text"
}

run_tests
