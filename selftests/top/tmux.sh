# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Drives a program on a terminal, in a tmux server of the test's own.

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib/tap.sh"

pane()
{
	LC_ALL=C.UTF-8 tmux -S "$PWD/tmux" -f /dev/null "$@"
}

# open_pane WIDTH HEIGHT COMMAND: its exit status is shown when it ends.
open_pane()
{
	pane new-session -d -x "$1" -y "$2" \
		"trap : INT; $3; echo status \$?; exec sleep infinity"
	defer pane kill-server
}

# A frame can reach the terminal in pieces, so the screen must also stand still.
# One command takes both pictures: on a slow kernel a second would outlast the frame.
screen_has()
{
	pane capture-pane -p ';' run-shell -d 0.05 ';' capture-pane -p >screens
	head -n $(($(wc -l <screens) / 2)) screens >screen
	grep -qE -- "$1" screen && cat screen screen | cmp -s - screens
}

# await REGEX [KEY...]: types the keys, and waits until a line matches.
await()
{
	[ $# = 1 ] || pane send-keys "${@:2}"
	(eventually screen_has "$1") || fail "$(<screen)"
}

# The ids in the list of threads, from the top.
listed()
{
	awk 'NR > 4 && $1 ~ /^[0-9]+$/ { print $1 }' screen | paste -sd' '
}
