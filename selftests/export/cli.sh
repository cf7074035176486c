#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Where "sampctl export" writes, and what it leaves behind when it cannot.
# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

FORMATS=(folded svg pprof perf-script trace trace-gz html)

record()
{
	"$BUILD_DIR/recording/record_world" sampctl.data 14 2 3 300 >/dev/null
}

test_format_follows_the_suffix()
{
	local name

	record
	for name in a.html X.HTML a.svg a.json a.Json.gz a.pb.gz a.txt bare .hidden; do
		expect_equal '' "$(sampctl export -o "$name" 2>&1)"
	done
	expect_match '^<!DOCTYPE html>' "$(head -n1 a.html)"
	cmp a.html X.HTML
	expect_match '^<svg ' "$(head -n1 a.svg)"
	jq -e '.traceEvents | length > 0' a.json >/dev/null
	gzip -dc a.Json.gz | cmp - a.json
	gzip -t a.pb.gz
	sampctl export - <sampctl.data | cmp - a.txt
}

test_a_suffix_that_means_nothing_gets_a_warning()
{
	record
	expect_match 'no format has the suffix \.png, so a\.png gets folded stacks' \
		"$(sampctl export -o a.png 2>&1)"
	sampctl export | cmp - a.png
	expect_equal '' "$(sampctl export --format svg -o a.png 2>&1)"
}

test_a_large_trace_is_written_with_a_warning()
{
	"$BUILD_DIR/recording/record_world" sampctl.data 14 0 1000 4000 >/dev/null
	expect_match 'warning: this trace has over 500,000 slices.* name it \.json\.gz' \
		"$(sampctl export --to 5s -o a.json 2>&1)"
	(($(grep -c '"ph":"X"' a.json) > 500000))
	expect_equal ']}' "$(tail -n1 a.json)"
	rm a.json
	expect_equal '' "$(sampctl export --to 0.1s -o a.json 2>&1)"
}

test_a_compressed_trace_past_its_limit_is_refused()
{
	"$BUILD_DIR/recording/record_world" sampctl.data 14 0 1000 4000 >/dev/null
	expect_error 1 '3,000,000 slices at most: narrow' sampctl export -o a.json.gz
	expect_equal sampctl.data "$(ls sampctl.data a.* 2>/dev/null || true)"
}

test_bad_requests_are_named()
{
	record
	expect_error 2 "takes folded, .* not 'png'" sampctl export --format png
	expect_error 2 'takes the format folded, .* not trace' sampctl export --critical -o a.json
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
	for format in folded svg perf-script trace html; do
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
	grep -qF '0 samples' svg
	grep -qF '"threads":[]' html
}

run_tests
