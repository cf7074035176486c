# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # "run" and its other parts share variables.
#
# The rows that sample the whole machine.

# start_town [connected]
start_town()
{
	launch machine town 2000 5 "$@"
	# The kernel is busy with so many new threads for a while.
	sleep 10
}

# As ask(), into $result. The finders would look for the other end of a pipe that this
# shell waited on, so it sleeps instead.
spin_rate()
{
	echo 10000 >&3
	sleep 10.1
	read -r -u 4 result
}

# idle_town [connected]
idle_town()
{
	local run losses=() rates=()

	start_town "$@"
	launch bench rate spin 0
	spin_rate
	base=$result
	attach_sampctl all
	spin_rate
	for ((run = 0; run < runs; run++)); do
		spin_rate
		rates+=("$result")
	done
	for result in "${rates[@]}"; do
		losses+=("$(percent_lost "$base" "$result")")
	done
	figure 'sampctl and the module' "$(median_of "${losses[@]}")" '% of a CPU'
	figure 'in the first window' "${losses[0]}" '% of a CPU'
	figure 'sampctl at its peak' "$(kib /proc/"$tool"/status VmHWM) / 1024" MiB
	detach_sampctl
	[ "$recorded" -gt 10000 ] || die "sampctl has only $recorded whole stacks"
}

row_all_idle()
{
	echo "The whole machine, with 10,000 idle tasks in 2,000 processes"
	idle_town
}

row_all_connected()
{
	echo "The same, when 6,000 of them wait on pipes and sockets"
	idle_town connected
}

row_all_pingpong()
{
	echo "Two threads trading a byte"
	launch bench rate pingpong 0
	base=$(rate 500)
	loss sampctl rate 1000 1000
	figure 'as the target' "$lost" '% lost'
	target=all loss sampctl rate 1000 1000
	figure 'as part of the whole machine' "$lost" '% lost'
}

# build_time: prints the seconds that four compilers at once take over a folder.
build_time()
{
	timed make -s -B -j4 -C copy/ctl CFLAGS=-O1 "${objects[@]}"
	echo "$elapsed"
}

# build_under_all FOLDER
build_under_all()
{
	local objects

	echo "A parallel build, of ctl/$1"
	mkdir -p copy
	cp -r "$here"/../../{ctl,include,VERSION} copy
	mapfile -t objects < <(cd copy/ctl && printf '%s\n' "$1"/*.c | sed 's/c$/o/')
	keep_clock_running
	build_time >/dev/null
	base=$(median build_time)
	figure 'with no tool' "$base * 1000" "million $unit"
	attach_sampctl all
	figure 'the first under sampctl, which reads the symbols' \
		"100 * ($(build_time) / $base - 1)" '% slower'
	figure 'later ones' "100 * ($(median build_time) / $base - 1)" '% slower'
	detach_sampctl
	figure samples "$(sampctl report --format json | gojq '.lost + .shed_ticks')" 'lost or shed'
}

row_all_build()
{
	build_under_all unwind
}

row_all_long_build()
{
	build_under_all collect
}

# snapshot_town [connected]
snapshot_town()
{
	start_town "$@"
	keep_clock_running
	# The first run fills the page cache.
	timed sampctl snapshot --all
	await_tear_down
	timed sampctl snapshot --all
	grep -q '^Idle: 10,0.. tasks' out || die "sampctl missed tasks: $(<out)"
	figure 'sampctl snapshot' "$elapsed * 1000" "million $unit"
	figure 'of which on the CPU' "$cpu_time * 1000" "million $unit"
}

row_all_snapshot()
{
	echo "A snapshot of 10,000 tasks in 2,000 processes, start to finish"
	snapshot_town
}

row_all_connected_snapshot()
{
	echo "The same, when 6,000 of them wait on pipes and sockets"
	snapshot_town connected
}
