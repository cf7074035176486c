# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# bash completion for sampctl. Commands and options are read from its --help.

# _sampctl_values COMMAND OPTION: fails if a file name is what OPTION takes.
_sampctl_values()
{
	case $1:$2 in
	export:--format | export:-f) echo folded svg pprof perf-script trace trace-gz html ;;
	snapshot:--format) echo text json ;;
	*:--format | *:-f) echo text csv json ;;
	diff:--view | diff:-v) echo functions lines waits ;;
	*:--view | *:-v)
		echo summary threads lines functions tree stacks callers callees \
			samples values waits chains critical
		;;
	*:--by) echo lines functions ;;
	*:--state) echo running runnable sleeping uninterruptible stopped lost blocked ;;
	*:--trigger-state) echo runnable sleeping uninterruptible stopped ;;
	*:--tgid | *:--pid | *:-p) (cd /proc && echo [0-9]*) ;;
	*) return 1 ;;
	esac
}

_sampctl()
{
	local tool=${COMP_WORDS[0]/#\~/$HOME} command=${COMP_WORDS[1]} words i
	local current=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]}

	COMPREPLY=()
	# What follows "--" is a command line of its own.
	for ((i = 2; i < COMP_CWORD; i++)); do
		[[ ${COMP_WORDS[i]} == -- ]] || continue
		if declare -F _command_offset >/dev/null; then
			_command_offset $((i + 1))
		fi
		return 0
	done

	# bash splits --format=csv into three words.
	[[ $current != = ]] || current=''
	[[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}

	if ((COMP_CWORD == 1)); then
		words="--help --version $("$tool" --help |
			awk '/^$/ { part++ } part == 1 { print $1 }')"
	elif [[ $current == -* ]]; then
		words=$("$tool" "$command" --usage 2>/dev/null | grep -oE -- '--[a-z][a-z-]*')
	else
		words=$(_sampctl_values "$command" "$option") || return 0
	fi
	mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _sampctl sampctl
