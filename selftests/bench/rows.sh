# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # "run" and its other parts share variables.
#
# The rows of the table in docs/performance.md.

# loss TOOL COMMAND...: sets $lost to the percentage of $base that is lost.
loss()
{
	under "$1" "$target" "${@:2}"
	lost=$(percent_lost "$base" "$result")
}

# pingpong IDLE-THREADS
pingpong()
{
	local ours

	echo "Two threads trading a byte, beside $1 idle threads"
	launch bench rate pingpong "$1"
	base=$(rate 500)
	figure 'round trips with no tool' "$base" 'a second'
	loss sampctl rate 1000
	ours=$lost
	figure sampctl "$ours" '% lost'
	$rivals || return 0
	loss offcputime rate 500
	figure offcputime "$lost" '% lost'
	figure "sampctl's loss over offcputime's" "$ours / $lost" ''
}

row_pingpong()
{
	pingpong 0
	$rivals || return 0
	loss perf_clock rate 500
	figure 'perf record, cpu-clock' "$lost" '% lost'
	loss perf_switch rate 200
	figure 'perf record, sched_switch' "$lost" '% lost'
}

row_crowd()
{
	pingpong 3000
}

row_bystander()
{
	local other

	echo "The two threads, while another process is sampled"
	launch kmod/sampling sleepers 10
	other=$target
	launch bench rate pingpong 0
	base=$(rate 500)
	under sampctl "$other" rate 500
	figure sampctl "$(percent_lost "$base" "$result")" '% lost'
}

# module_file: what to load again after rmmod.
module_file()
{
	echo "${STACKSAMPLER_KO:-$here/../../stacksampler.ko}"
}

row_loaded()
{
	echo "The two threads, with the module loaded and no session"
	[ -e "$(module_file)" ] || die "this row needs $(module_file): run make"
	launch bench rate pingpong 0
	rmmod stacksampler
	base=$(rate 500)
	insmod "$(module_file)"
	figure stacksampler.ko "$(percent_lost "$base" "$(rate 500)")" '% lost'
}

# redis_requests COUNT: prints how many a second.
redis_requests()
{
	redis-benchmark -p 6391 -t set -r 1000 -n "$1" --csv | awk -F'"' 'END { print $4 }'
}

redis_rate()
{
	redis_requests 20000 >/dev/null
	sleep 2
	median redis_requests 150000
}

row_redis()
{
	echo "redis under redis-benchmark, which shares the CPU"
	start_tool redis-server --bind 127.0.0.1 --port 6391 --save ''
	target=$tool
	await grep -q 'Ready to accept' tool.out
	base=$(redis_rate)
	figure 'requests with no tool' "$base" 'a second'
	loss sampctl redis_rate
	figure sampctl "$lost" '% lost'
	$rivals || return 0
	loss perf_clock redis_rate
	figure 'perf record, cpu-clock' "$lost" '% lost'
	loss offcputime redis_rate
	figure offcputime "$lost" '% lost'
}

# delays MODE MILLISECONDS
delays()
{
	local count usual middle p99 worst

	launch bench delay "$1"
	read -r _ usual _ <<<"$(ask 1000)"
	[ "$1" != running ] || usual=0
	under sampctl "$target" ask "$2"
	read -r count middle p99 worst <<<"$result"
	[ "$count" -ge 100 ] || die "only $count delays were seen"
	figure "$1, median of $count" "$middle - $usual" "$unit"
	figure "$1, 99th percentile" "$p99 - $usual" "$unit"
	figure "$1, worst" "$worst - $usual" "$unit"
}

row_delay()
{
	echo "A thread's delay for a capture of 8 KiB of stack"
	delays running 5000
	delays waking 20000
	delays resuming 20000
	echo "The same for two captures: the timer that ends a sleep, and the sleeper"
	delays sleeping 20000
}

# timer_address FUNCTION
timer_address()
{
	awk -v name="$1" '$3 == name { print "0x" $1 }' /proc/kallsyms
}

row_tick()
{
	local cpus each targets=() probe own session

	cpus=$(nproc --all)
	probe=$(dirname "$(module_file)")/timer_probe.ko
	[ -e "$probe" ] || die "this row needs $probe, which selftests/vm/module builds"
	echo "A tick's interrupt, with a sampled thread running on each of $cpus CPUs"
	# They wait until all is ready: under icount, busy CPUs can starve the others.
	for ((each = 0; each < cpus; each++)); do
		launch kmod/sampling cycle 1 busy 1000
		kill -STOP "$target"
		taskset -pc "$each" "$target" >/dev/null
		targets+=("$target")
	done
	insmod "$probe" functions="$(timer_address ss_timer_fire),$(timer_address ss_clock_fire)"
	kill -CONT "${targets[@]}"
	sampctl start "${targets[@]/#/--tgid=}" --duration 1 >/dev/null
	end_jobs
	cp /sys/module/timer_probe/parameters/timings .
	rmmod timer_probe
	mapfile -t own < <(awk '$1 >= 20 { print $2 }' timings | sort -g)
	[ ${#own[@]} = "$cpus" ] || die "some CPU took too few ticks"
	session=$(sort -gk 3 timings | awk 'END { print $4 }')
	figure "a CPU's timer, on the CPU where it takes least" "${own[0]}" "$unit"
	figure "on the median CPU" "${own[(cpus - 1) / 2]}" "$unit"
	figure "on the CPU where it takes longest" "${own[-1]}" "$unit"
	figure "the session's timer, on one of them" "$session" "$unit"
}

# idle_cost THREADS: sets $lost to what sampling them takes from a spinner.
idle_cost()
{
	local sleepers

	launch kmod/sampling sleepers "$1"
	sleepers=$target
	launch bench rate spin 0
	# The kernel is busy with so many new threads for a while.
	sleep 30
	base=$(rate 20000)
	under sampctl "$sleepers" rate 20000
	lost=$(percent_lost "$base" "$result")
	figure "$1 threads" "$lost" '% of a CPU'
	end_jobs
}

row_idle()
{
	local few

	echo "The steady cost of sampling idle threads"
	idle_cost 10
	few=$lost
	idle_cost 10000
	figure 'the one over the other' "$lost / $few" ''
}

row_threads()
{
	echo "Creating and joining threads"
	launch bench rate threads 0
	base=$(rate 1000)
	figure 'with no tool' "$base" 'a second'
	# Their ticks fall all over the kernel, whose addresses are named on demand.
	loss sampctl rate 3000 2000
	figure sampctl "100 * ($base / $result - 1)" '% slower'
	figure 'added to each thread' "1e9 / $result - 1e9 / $base" "$unit"
	figure 'with no tool again' "$(rate 1000)" 'a second'
}

# session_cost: prints the percentage of a CPU that sampctl takes between the start
# of a session of 1 s on $target and its last drain.
session_cost()
{
	timed sampctl start --tgid "$target" --duration 1
	grep -q 'User stacks: 100% whole' out || die "sampctl missed stacks: $(<out)"
	sampctl report --format json | awk '/"tool_cost_seconds"/ { print 100 * $2 }'
}

# busy_session LABEL
busy_session()
{
	local cost

	# The first run fills the page cache.
	timed sampctl start --tgid "$target" --duration 0.2
	cost=$(median session_cost)
	figure "$1" "$cost" '% of a CPU'
	end_jobs
}

row_startup()
{
	echo "sampctl's own CPU time during a session of 1 s on one busy thread"
	launch bench calls
	echo 1000000 >&3
	busy_session 'in 64 call paths'
	bash -c 'while :; do :; done' &
	target=$!
	sleep 0.1
	busy_session 'in a loop of bash'
}

# The time that sampctl's threads have had on a CPU, in nanoseconds.
tool_time()
{
	awk '{ sum += $1 } END { printf "%.0f", sum }' /proc/"$tool"/task/*/schedstat
}

# script_time MILLISECONDS: records for so long, and times perf script.
script_time()
{
	attach_perf_clock "$target" --freq 1000
	ask "$1" >/dev/null
	detach_perf
	timed perf script --no-inline
	[ "$(grep -cw main out)" -ge $((recorded * 9 / 10)) ] ||
		die "perf script unwound too few of $recorded samples"
}

row_unwind()
{
	local before ours our_size first_time first_count theirs

	echo "Unwinding, naming and storing stacks of 15 to 28 frames, at 1,000 Hz"
	launch bench calls
	attach_sampctl "$target" --frequency 1000
	ask 1000 >/dev/null
	sleep 1
	before=$(tool_time)
	ask 2000 >/dev/null
	sleep 0.2
	ours=$(calc "($(tool_time) - $before) / 2000")
	detach_sampctl
	[ "$recorded" -ge 3000 ] || die "sampctl has only $recorded whole stacks"
	our_size=$(stat -c %s sampctl.data)
	figure 'sampctl, a warm stack' "$ours" "$unit"
	figure 'sampctl, 3,000 samples' "$our_size / 1024" KiB
	$rivals || return 0

	# The difference between two lengths leaves out perf's start-up.
	script_time 1000
	timed perf script --no-inline
	first_time=$cpu_time first_count=$recorded
	script_time 3000
	theirs=$(calc "1e9 * ($cpu_time - $first_time) / ($recorded - $first_count)")
	figure 'perf script, a warm stack' "$theirs" "$unit"
	figure "perf record, $recorded samples" "$(stat -c %s perf.data) / 1024" KiB
	figure "perf's time over sampctl's" "$theirs / $ours" ''
	figure "perf's size over sampctl's" "$(stat -c %s perf.data) / $our_size" ''
}

# losses LABEL ARGUMENT...: what "sampctl start" loses with those arguments.
losses()
{
	local samples lost shed cost

	sampctl start "${@:2}" >out 2>err || die "sampctl failed: $(<err)"
	read -r samples lost shed cost < <(sampctl report --format json | gojq -r \
		'"\(.samples) \(.lost) \(.shed_ticks) \(.module_cost_seconds + .tool_cost_seconds)"')
	[ "$samples" -gt 0 ] || die "sampctl recorded nothing"
	figure "$1: of $((samples + lost)) samples" "$lost" lost
	# Shed ticks count for the samples after them, and would pass for no loss.
	figure "$1: ticks" "$shed" shed
	figure "$1: a sample costs" "1e9 * $cost / $samples" "$unit"
}

# deep LABEL CACHE PROGRAM ARGUMENT...: CACHE is "warm" or "cold".
deep()
{
	rm -f answers
	mkfifo answers
	"$build/collect/$3" "${@:4}" >answers &
	target=$!
	read -r <answers
	[ "$2" = warm ] || echo 3 >/proc/sys/vm/drop_caches
	losses "$1" --tgid "$target" --duration 2
	kill "$target"
	wait "$target" || true
}

row_deep()
{
	echo "Deep stacks, on threads that have all run at each tick"
	keep_clock_running
	deep '200 threads, cold' cold workloads/throng 200
	deep '200 threads' warm workloads/throng 200
	deep '64 threads' warm workloads/throng 64
	deep '200 goroutines' warm programs/burrow
	losses rustc -- /usr/bin/rustc -O -g --emit obj \
		"$here/../stacks/programs/pantry.rs"
}

kernel_kib()
{
	kib /proc/meminfo SUnreclaim VmallocUsed Percpu
}

row_memory()
{
	local sleepers before early late

	echo "Memory, sampling 3,000 idle threads and a lock convoy"
	launch kmod/sampling sleepers 3000
	sleepers=$target
	launch waits convoy
	# Lets the kernel free what earlier rows left.
	sleep 10
	before=$(kernel_kib)
	attach_sampctl "$sleepers" --tgid "$target"
	figure 'the module' \
		"($(kernel_kib) - $before + $(</sys/module/stacksampler/coresize) / 1024) / 1024" MiB
	sleep 30
	early=$(kib /proc/"$tool"/status VmRSS)
	sleep 150
	late=$(kib /proc/"$tool"/status VmRSS)
	figure 'sampctl at its peak' "$(kib /proc/"$tool"/status VmHWM) / 1024" MiB
	figure 'its growth from 30 s to 3 minutes' "100 * ($late / $early - 1)" %
	detach_sampctl
	[ "$recorded" -gt 0 ] || die "sampctl recorded nothing"
}
