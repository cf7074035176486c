# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the scripts of this suite share: ways to know the true values, and their shares.

# shellcheck source=selftests/stacks/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../stacks/common.sh"

programs=$BUILD_DIR/values/programs
# shellcheck disable=SC2034 # For the tests.
shelves=$BUILD_DIR/values/workloads/shelves

# ask_gdb PID...: leaves what gdb says of their threads in ./gdb.txt.
ask_gdb()
{
	local commands=() process

	for process; do
		commands+=(-ex "file /proc/$process/exe" -ex "attach $process"
			-ex 'thread apply all frame apply all -c info args' -ex detach)
	done
	# The C library's debug info and its thread library would only take time.
	gdb -nx -batch -iex 'set debug-file-directory /nonexistent' \
		-iex 'set auto-load off' -iex 'set libthread-db-search-path /nonexistent' \
		-ex 'set print frame-arguments none' -ex 'set print entry-values no' \
		"${commands[@]}" >gdb.txt 2>gdb.err
}

# expect_as_gdb PROGRAM:LEAST...: each value of each is gdb's, and that many are known.
expect_as_gdb()
{
	local entry pids=() known all

	for entry; do
		start_asleep "$programs/${entry%:*}"
		pids+=("$pid")
	done
	sampctl snapshot --values --format json "${pids[@]/#/-p}" >snapshot.json
	ask_gdb "${pids[@]}"
	jq -r --rawfile gdb gdb.txt -f "$SOURCE_DIR/values/beside_gdb.jq" snapshot.json >result
	expect_no_match differs "$(<result)"
	for entry; do
		read -r _ known all < <(grep "^${pids[0]} " result)
		pids=("${pids[@]:1}")
		echo "${entry%:*}: $known of $all values are known"
		((known >= ${entry#*:})) || fail "fewer than ${entry#*:}"
	done
}

# expect_true_while_running BUILD...: see programs/spinning.c.
expect_true_while_running()
{
	local build

	for build; do
		start "$programs/spinning.$build"
		sampctl start --values -p "$pid" -F 10000 -d 100ms >/dev/null
		finish
		sampctl report --view values --function '*' --format csv >values.csv
		# None is ever wrong. All are known at times, but the two of the leaf, which
		# may keep them below the stack pointer.
		expect_equal '' "$(awk -F, '$2 ~ /^is_/ && $4 != "" && $2 != "is_" $4 {
			print "'"$build"'", $1, $2, $4 }' values.csv)"
		expect_equal "$build 21" \
			"$build $(awk -F, '$2 == "is_" $4 && $4 > 2 { print $2 }' values.csv | sort -u | wc -l)"
	done
}

# percent VALUE [OPTION...]: of the time in fetch(), that for this shelf.
percent()
{
	sampctl report --view values --function fetch --format json "${@:2}" |
		jq --arg value "$1" '.rows[] |
			select(.argument == "shelf" and .value == $value) | .share * 100 | round'
}
