# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the expect() of a case calls, and the grade that follows from it. Words are
# extended regular expressions, sought in the headline in either letter case.

cases=$(cd "$(dirname "${BASH_SOURCE[0]}")/cases" && pwd)

# Ways to say the things that many cases ask for.
# shellcheck disable=SC2034 # For the cases.
{
	LOCK='\b(lock|locks|locked|mutex|mutexes)\b'
	FILE_LOCK='\bflock\b|\b(file|posix|record|fcntl) lock|\block (on|of)\b'
	DISK='\bI/O\b|\bdisk\b|\bstorage\b|block device'
	ASLEEP='sleep|\bnaps?\b|timer'
	REPLY='reply|response|answer|\bdata\b|receiv|\bread'
	ALARM='deadlock|stuck|stall'
}

says()
{
	grep -qiE -- "$1" <<<"$headline"
}

is_among()
{
	[[ " ${*:2} " == *" $1 "* ]]
}

# verdict VALUE...: the right ones. Otherwise "waiting" and "unknown" are vague if
# the program does wait, and all else is wrong.
verdict()
{
	if is_among "$verdict" "$@"; then
		return
	elif [ "$verdict" = unknown ] ||
		{ [ "$verdict" = waiting ] && ! is_among computing "$@"; }; then
		lacks+=("the verdict $1")
	else
		misleads+=("the verdict is $verdict")
	fi
}

# healthy VALUE...: for a control, where any other verdict is a false alarm.
healthy()
{
	is_among "$verdict" "$@" || misleads+=("a false alarm: $verdict")
	forbid "$ALARM"
}

# require WORDS...: without each of them the headline is vague.
require()
{
	local words

	for words; do
		says "$words" || lacks+=("/$words/")
	done
}

# require_later WORDS...: the same for the sentences after the headline.
require_later()
{
	headline=$later require "$@"
}

# forbid WORDS...: with any of them it is wrong.
forbid()
{
	local words

	for words; do
		! says "$words" || misleads+=("it says /$words/")
	done
}

# blames_rival: it names what start_rival started, and not the bystander.
blames_rival()
{
	# shellcheck disable=SC2154 # From the case's values.
	require "\\bbackup/$rival\\b"
	forbid indexer
}

# blames_nobody: the program has only itself, or a limit, to blame.
blames_nobody()
{
	forbid 'indexer|keeps it busy|dirties it|fills its journal'
}

# forbid_instead WORDS...: harmless beside all that was required above, but wrong
# in its place.
forbid_instead()
{
	[ ${#lacks[@]} = 0 ] || forbid "$@"
}

# grade DIR NAME: prints right, vague, wrong or error, then the verdict and the
# headline, then the reasons, a line each. With $SNAPSHOT set, the headline is that
# of the case's snapshot, if it has one.
grade()
(
	local summary verdict headline later lacks=() misleads=()

	set -u
	if [ ! -e "$1/$2.data" ]; then
		printf '%s\n' error "it was not staged"
		return
	fi
	if ! summary=$("${SAMPCTL:-sampctl}" report "$1/$2.data" --format json); then
		printf '%s\n' error "sampctl report failed"
		return
	fi
	{ read -r verdict && read -r headline; } < <(jq -r '.verdict, .headline' <<<"$summary")
	later=$(jq -r '.findings[1:][]' <<<"$summary")
	if [ -n "${SNAPSHOT-}" ] && [ -e "$1/$2.snapshot" ]; then
		# The sentences are its second paragraph.
		{ read -r headline && later=$(cat); } < <(awk -v RS= 'NR == 2' "$1/$2.snapshot")
		! says ^Idle || verdict=idle
	fi
	# shellcheck source=/dev/null
	. "$1/$2.values" && . "$cases/$2.sh" && expect || return
	if [ ${#misleads[@]} -gt 0 ]; then
		echo wrong
	elif [ ${#lacks[@]} -gt 0 ]; then
		echo vague
	else
		echo right
	fi
	printf '%s\n' "[$verdict] $headline" "${misleads[@]}" "${lacks[@]/#/it lacks }"
)
