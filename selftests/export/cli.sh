#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Where "sampctl export" writes, and what it leaves behind when it cannot.
# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

FORMATS=(folded pprof perf-script trace html)

record()
{
	"$BUILD_DIR/recording/record_world" sampctl.data 14 2 3 300 >/dev/null
}

test_format_follows_the_suffix()
{
	record
	sampctl export -o a.html
	sampctl export -o a.json
	sampctl export -o a.pb.gz
	sampctl export -o a.txt
	expect_match '^<!DOCTYPE html>' "$(head -n1 a.html)"
	jq -e '.traceEvents | length > 0' a.json >/dev/null
	gzip -t a.pb.gz
	sampctl export - <sampctl.data | cmp - a.txt
}

test_bad_requests_are_named()
{
	record
	expect_error 2 "takes folded, .* not 'svg'" sampctl export --format svg
	expect_error 2 'name the output with -o' sampctl export sampctl.data out
	expect_error 1 'missing.data' sampctl export missing.data
	expect_error 1 'cannot write no/out: No such file' sampctl export -o no/out
	expect_error 1 'No space left' sampctl export -o /dev/full
}

test_the_recording_is_never_the_output()
{
	record
	cp sampctl.data copy
	ln -s sampctl.data link
	expect_error 2 'is the recording' sampctl export -o sampctl.data
	expect_error 2 'is the recording' sampctl export -o link
	# shellcheck disable=SC2094 # That is the mistake under test.
	expect_error 2 'is the recording' sampctl export - -o sampctl.data <sampctl.data
	cmp copy sampctl.data
}

test_a_failure_keeps_the_old_output()
{
	local format

	record
	mkdir dir
	echo old >dir/out
	ln -s dir/out link
	expect_error 1 'recording' sampctl export dir/out -o link.2
	for format in "${FORMATS[@]}"; do
		expect_error 1 'File too large' \
			prlimit --fsize=100 sampctl export --format "$format" -o dir/out
	done
	expect_error 1 'File too large' prlimit --fsize=100 sampctl export -o link
	expect_equal old "$(<dir/out)"
	expect_equal out "$(ls dir)"
	sampctl export -o link
	sampctl export | cmp - dir/out
}

test_a_closed_pipe_is_quiet()
{
	record
	{ sampctl export --format perf-script 2>errors || true; } | head -n1 >first
	expect_match 'wall-clock:$' "$(<first)"
	expect_equal '' "$(<errors)"
}

test_no_format_has_a_control_character()
{
	local format

	record
	for format in folded perf-script trace html; do
		sampctl export --format "$format" -o out
		iconv -f UTF-8 -t UTF-8 out >/dev/null
		expect_equal 0 "$(tr -dc '\0-\10\13-\37' <out | wc -c)"
	done
}

test_an_empty_selection_is_still_valid()
{
	local format

	record
	for format in "${FORMATS[@]}"; do
		sampctl export --format "$format" --state stopped -o "$format"
	done
	expect_equal '' "$(cat folded perf-script)"
	expect_equal 0 "$(jq '.traceEvents | length' trace)"
	gzip -t <pprof
	grep -qF '"threads":[]' html
}

run_tests
