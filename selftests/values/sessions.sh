#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# --values together with -a, and with the flight recorder.

# shellcheck source=selftests/values/common.sh
. "$(dirname "$0")/common.sh"

test_whole_machine()
{
	start "$shelves"
	expect_match 'keep\(secret=271828\)' "$(sampctl snapshot --values -a --sleepers)"
}

# Each file has to define anew the values that it uses.
test_flight_recorder_that_rotates()
{
	local file files=0

	start "$shelves"
	sampctl start --values -p "$pid" -F 2000 -d 4 --trigger-wait 10ms --keep 20ms \
		--trigger-function fetch --max-size 16K -o data &>/dev/null
	for file in data*; do
		[ "$(sampctl report "$file" --format json | jq .ticks)" -ge 400 ] || continue
		expect_match '^(8[5-9]|9[0-4])$' "$(percent 7 "$file")"
		files=$((files + 1))
	done
	((files >= 2)) || fail "it did not rotate"
}

test_flight_recorder_that_is_renewed()
{
	local file

	start "$shelves"
	sampctl start --values -p "$pid" -F 1000 -d 8 --trigger-wait 10ms --keep 20ms \
		--trigger-function fetch --max-size 4M --max-growth 16K -o data &>/dev/null
	for file in data*; do
		sampctl report "$file" --format json | jq .start_time >>starts
	done
	(($(sort -u starts | wc -l) >= 2)) || fail "it was not renewed"
	expect_match '^(8[5-9]|9[0-4])$' "$(percent 7 data)"
}

run_tests
