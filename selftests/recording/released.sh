#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Real recordings of each released format, in released/, beside what the release
# that made them said. They are of demo/shop.c. Add to them, and change none.

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

recordings=("$SOURCE_DIR"/recording/released/*.data)

test_every_stack_is_there()
{
	local recording

	for recording in "${recordings[@]}"; do
		sampctl export "$recording" >stacks 2>warnings
		diff "${recording%.data}.folded" stacks
		expect_equal '' "$(<warnings)"
	done
}

# Fields may be added, and sentences reworded.
test_every_figure_is_there()
{
	local recording

	for recording in "${recordings[@]}"; do
		sampctl report "$recording" --format json >summary.json
		jq -en --slurpfile old "${recording%.data}.json" \
			--slurpfile new summary.json \
			'$old[0] | [paths(type | IN("number", "boolean")) as $at |
				getpath($at) == ($new[0] | getpath($at))] |
			length > 50 and all' >/dev/null
		expect_equal 'whole stock_lock pricer' \
			"$(jq -r '[.ending, .waits[0].resource, .waits[0].holder] | join(" ")' summary.json)"
	done
}

run_tests
