# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2034 # "run" and the rows share variables.
#
# attach_TOOL TGID [OPTION...] returns once the tool, which is $tool, is at work.
# detach_TOOL ends it, and sets $recorded to the number of samples or stacks.

# await COMMAND...: until it succeeds, for as long as the tool lives.
await()
{
	until "$@"; do
		kill -0 "$tool" 2>/dev/null || die "the tool ended early: $(<tool.err)"
		sleep 0.5
	done
}

# start_tool COMMAND...
start_tool()
{
	: >tool.out
	env --default-signal "$@" >tool.out 2>tool.err &
	tool=$!
}

# perf ends by raising the signal again, so its status says nothing.
stop_tool()
{
	kill -INT "$tool"
	wait "$tool" || true
}

sampling()
{
	[[ $(sampctl status) == *' sampling '* ]]
}

# A TGID of "all" is the whole machine.
attach_sampctl()
{
	local what=(--tgid "$1")

	[ "$1" != all ] || what=(--all)
	start_tool sampctl start "${what[@]}" "${@:2}"
	await sampling
	# The first stacks bring the loading of symbols, which is no steady cost.
	sleep 5
}

detach_sampctl()
{
	local lost

	stop_tool
	read -r recorded lost < <(sampctl report --view threads --format csv |
		awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
			{ whole += $at["whole"]; lost += $at["lost"] }
			END { print whole + 0, lost + 0 }')
	[ "$lost" = 0 ] || echo "  (sampctl lost $lost samples)"
	sampctl report | grep -o 'The sampler shed [0-9,]* ticks\?' || true
}

# The module frees a session after sampctl has exited, and the next one would wait for that.
# It keeps the probes of mappings for a second more, which would save the next one their cost.
await_tear_down()
{
	sleep 1.3
}

attach_perf()
{
	local answer

	rm -f control ack perf.data
	mkfifo control ack
	exec 5<>control 6<>ack
	start_tool perf record --no-buildid --no-bpf-event --call-graph dwarf \
		--control fd:5,6 --delay -1 --pid "$@"
	echo enable >&5
	await read -r -t 5 -u 6 answer
}

detach_perf()
{
	stop_tool
	recorded=$(perf report --stats | awk '/SAMPLE events/ && !n { n = $3 } END { print n + 0 }')
}

attach_perf_clock()
{
	attach_perf "$1" --event cpu-clock --freq 100 "${@:2}"
}

detach_perf_clock()
{
	detach_perf
}

attach_perf_switch()
{
	attach_perf "$1" --event sched:sched_switch
}

detach_perf_switch()
{
	detach_perf
}

bpf_attached()
{
	[ -n "$(find /proc/"$tool"/fd -lname 'anon_inode:bpf?link')" ]
}

attach_offcputime()
{
	start_tool offcputime --pid "$1"
	await bpf_attached
}

detach_offcputime()
{
	stop_tool
	recorded=$(grep -c '^ *- ' tool.out || true)
}

# under TOOL TGID COMMAND...: sets $result to what COMMAND prints while the tool
# watches TGID. A tool that recorded nothing ends the benchmark.
under()
{
	"attach_$1" "$2"
	result=$("${@:3}")
	"detach_$1"
	[ "$recorded" -gt 0 ] || die "$1 recorded nothing: $(<tool.err)"
}
