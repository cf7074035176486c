# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the scripts of this suite share: a flight that is renewed every few seconds.

# shellcheck source=selftests/cli/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../cli/common.sh"

# fly COUNT GAP_MS OPTION...: samples "hiccups" as session $id, and lets it go.
fly()
{
	exec {hiccups}< <(exec "$BUILD_DIR/flight/workloads/hiccups" "$1" "$2")
	target=$!
	defer kill -KILL $target
	read -r -u "$hiccups"
	# shellcheck disable=SC2034 # For the tests.
	id=$(sampctl start -p $target --trigger-wait 200ms --keep 400ms --detach \
		--trigger-function hiccup --max-size 1M --max-growth 16K -o data "${@:3}")
	kill -USR1 $target
}

# expect_hiccups COUNT: the files are whole, and together have all of each stall.
expect_hiccups()
{
	local file

	for file in data*; do
		sampctl report "$file" --format json >>summaries
		sampctl report "$file" --view threads --include hiccup --format json >>rows
	done
	expect_equal whole "$(gojq -r .ending summaries | sort -u)"
	expect_equal "$(seq -f hiccup-%g "$1")" \
		"$(gojq -r '.triggers[].name' summaries | sort -uV)"
	expect_equal "$1" "$(gojq -s '[.[].rows[]] | group_by(.tid) |
		map(select(map(.samples) | add >= 28)) | length' rows)"
	(($(gojq .start_time summaries | sort -u | wc -l) >= 3)) ||
		fail "it was not renewed twice"
}
