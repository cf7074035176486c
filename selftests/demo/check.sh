#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The demo names the cause of the shop's slowness.

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

test_demo_finds_the_hidden_wait()
{
	local summary

	summary=$(SHARED=. "$SOURCE_DIR/demo/run")
	expect_match 'Mostly waiting: 4 .*cashier.*stock_lock.*pricer.*ask_supplier.*supplier/[0-9]+, asleep at quote_prices' \
		"$summary"
	expect_match 'Gain: "cashier" up to [0-9.]+ times faster without quote_prices' "$summary"
	# main() only pauses while its child and its threads work.
	expect_equal 0 "$(grep -c 'for its child' <<<"$summary" || true)"
	# It only reads a pipe, but it holds the lock meanwhile, so it is not "idle".
	expect_match '^pricer .*%$' "$(grep '^pricer ' <<<"$summary")"
}

run_tests
