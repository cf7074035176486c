# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2034 # "run" and the rows share variables.
#
# Workloads, arithmetic and printing.

build=$here/../../build/selftests

die()
{
	echo "bench: $*" >&2
	exit 1
}

end_jobs()
{
	local pid

	for pid in $(jobs -p); do
		kill -KILL "$pid" || true
		wait "$pid" || true
	done 2>/dev/null
}

# launch SUITE NAME ARGUMENT...: starts a workload as $target. ask() talks to
# the one that was started last.
launch()
{
	rm -f questions answers
	mkfifo questions answers
	"$build/$1/workloads/$2" "${@:3}" <questions >answers &
	target=$!
	exec 3>questions 4<answers
	read -r -u 4
}

# ask MILLISECONDS: has the workload work for so long, and prints its answer.
ask()
{
	local answer

	echo "$1" >&3
	read -r -u 4 answer
	echo "$answer"
}

median_of()
{
	printf '%s\n' "$@" | sort -g | sed -n "$((($# + 1) / 2))p"
}

# median COMMAND...: of the number that it prints, over --runs runs.
median()
{
	local run values=()

	for ((run = 0; run < runs; run++)); do
		values+=("$("$@")")
	done
	median_of "${values[@]}"
}

# rate MILLISECONDS [WARM-UP]: the workload's operations a second, once warm.
rate()
{
	ask "${2-200}" >/dev/null
	sleep 2
	median ask "$1"
}

# timed COMMAND...: sets $elapsed and $cpu_time, in seconds. Its output goes to
# the files "out" and "err".
timed()
{
	local TIMEFORMAT='%3R %3U %3S' user system

	{ time "$@" >out 2>err; } 2>timing || die "$1 failed: $(<err)"
	read -r elapsed user system <timing
	cpu_time=$(calc "$user + $system")
}

# An idle guest that counts instructions jumps to its next timer, which can be a
# second away, each time that it waits for one of the host's files.
keep_clock_running()
{
	[ "$unit" = instructions ] || return 0
	chrt --idle 0 "$build/bench/workloads/yielder" &
}

calc()
{
	awk "BEGIN { printf \"%.10g\", ($1) }"
}

# percent_lost BEFORE AFTER
percent_lost()
{
	calc "100 * (1 - $2 / $1)"
}

# figure LABEL VALUE UNIT: the value may be an expression.
figure()
{
	awk -v label="$1" -v unit="$3" "BEGIN {
		value = $2
		digits = value >= 100 ? 0 : value >= 10 ? 1 : value >= 0.5 ? 2 : 3
		printf \"  %-48s %9.\" digits \"f %s\\n\", label, value, unit
	}"
}

# kib FILE FIELD...: the sum of those fields of a file like /proc/meminfo.
kib()
{
	awk -v fields=" ${*:2} " -F: \
		'index(fields, " " $1 " ") { sum += $2 } END { print sum }' "$1"
}
