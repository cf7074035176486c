#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The live view and its keys, fed from a made-up recording.
# shellcheck source=selftests/top/tmux.sh
. "$(dirname "$0")/tmux.sh"

# replay THREADS SLEEPERS TICKS [VARIABLE=VALUE]: on 100 columns and 24 lines.
replay()
{
	"$BUILD_DIR/recording/record_world" data "$1" "$2" 3 "$3" >truth
	open_pane 100 24 "${4-} $BUILD_DIR/top/replay data"
	await '^ENDED'
}

quit()
{
	await '^status 0$' q
}

test_shares_are_those_of_the_samples()
{
	local tid share shown

	replay 12 2 400
	await 'by id' s s s s
	jq -r '.samples | to_entries | map(.key |= split("\t")) | group_by(.key[0])[] |
		"\(.[0].key[0]) \(100 * (map(select(.key[2] == "running").value) | add // 0) /
		(map(.value) | add) | floor)"' truth >shares
	expect_equal "$(cut -d' ' -f1 shares | paste -sd' ')" \
		"$(listed | xargs -n1 | sort -n | paste -sd' ')"
	while read -r tid share; do
		shown=$(LC_ALL=C.UTF-8 sed -nE "s/^ +$tid .{15} +(-|<1|[0-9]+).*/\1/p" screen)
		shown=${shown/<1/0}
		((${shown/-/0} - share == 0 || ${shown/-/0} - share == 1)) ||
			fail "$tid runs $share% of the time: $(<screen)"
	done <shares
	quit
}

test_only_the_window_counts()
{
	replay 1 1 1200
	await 'the last 5.0 s at 100 Hz'
	await '^ +1001 .* 100% [SD] +12 s  mutex db_lock, held by .*/100[01] '
	await '500 samples of 1 thread' / 1 0 0 1 Space BSpace Enter End Enter
	quit
}

test_names_stay_text()
{
	replay 3 9 50
	await '^</title>app \(tgid 1000\)'
	await '1007 two\\x0alines '
	await '1008 \\x1b\[31mred '
	await '1011 "\\é '
	quit
}

test_a_long_list_scrolls_and_narrows()
{
	replay 1 300 50
	await 'by id' s s s s
	expect_equal "$(seq -s' ' 1000 1017)" "$(listed)"
	await '^ +1300 ' End
	expect_equal "$(seq -s' ' 1283 1300)" "$(listed)"
	await '^ +1264 ' PPage PPage
	await '^pool-264/1264 is ' Enter
	await '^/pool-29_' / pool-29
	expect_equal "1029 $(seq -s' ' 1290 1299)" "$(listed)"
	await '^/pool-29q_' q
	expect_equal '' "$(listed)"
	await ' /pool-29q$' Enter Enter Down
	await '/ search$' Left
	quit
}

test_drills_down_to_the_holder()
{
	local holder

	replay 0 30 50
	await 'by id' s s s s
	await '^main/1000 is .* in mutex db_lock, held by ' Enter
	await '^ +k futex_wait'
	await '^ +u parked +app.c:1'
	holder=$(sed -nE 's|^main/1000 is .*/([0-9]+)$|\1|p' screen)
	await "^[^ ].*/$holder is " Enter
	await '^THREADS +running' w
	await 'Pause sampling' '?'
	await 'TID NAME' Escape
	quit
}

test_follows_the_size_of_the_terminal()
{
	replay 0 60 50
	pane resize-window -x 5 -y 2
	pane send-keys Down Enter w Left
	pane resize-window -x 40 -y 50
	await '^ +1043 .{29}\.\.\.$' s s s s
	expect_match '^ENDED.*\.\.\.$' "$(sed -n 50p screen)"
	quit
}

test_colour_can_be_turned_off()
{
	replay 0 9 50
	expect_match $'\e\\[3[16]m' "$(pane capture-pane -pe)"
	pane new-window "NO_COLOR=1 $BUILD_DIR/top/replay data"
	await '^ENDED'
	[[ $(pane capture-pane -pe) != *$'\e['3[1-7]m* ]]
}

test_needs_a_terminal_that_can_be_drawn_on()
{
	expect_error 2 'needs a terminal' "$BUILD_DIR/top/replay" data
	open_pane 100 24 "TERM=dumb $BUILD_DIR/top/replay data"
	await '^status 1$'
	await "type 'dumb': set TERM"
}

run_tests
