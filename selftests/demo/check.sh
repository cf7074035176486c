#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The demo names the cause of the shop's slowness.

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

test_demo_finds_the_hidden_wait()
{
	expect_match 'Mostly waiting: 4 .*cashier.*stock_lock.*pricer.*ask_supplier.*supplier/[0-9]+, asleep at quote_prices' \
		"$(SHARED=. "$SOURCE_DIR/demo/run")"
}

run_tests
