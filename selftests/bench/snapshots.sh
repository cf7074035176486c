# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # "run" and its other parts share variables.
#
# The rows that time a snapshot of one process, beside eu-stack.

# copy_into_guest PROGRAM...: with their libraries. Opening one of the host's files
# is a round trip that the guest's clock counts. Touching it makes a copy in the
# overlay, and so must come before anything maps it.
copy_into_guest()
{
	local program files=(/bin /lib /lib64 /etc/ld.so.cache /usr/lib/locale/C.utf8/LC_*
		/usr/share/locale/locale.alias /usr/lib/*/gconv/gconv-modules.cache)

	[ -n "${STACKSAMPLER_GUEST-}" ] || return 0
	for program; do
		program=$(command -v "$program")
		mapfile -t -O ${#files[@]} files < <(echo "$program"
			ldd "$program" | grep -o '/[^ ]*')
	done
	realpath -e "${files[@]}" | xargs touch -a -c -h "${files[@]}"
}

# best_dump FUNCTION COMMAND...: dumps $target, whose stack has FUNCTION, and sets
# $best and $best_cpu to the least times in ms. The first run fills the page cache,
# and in a guest any run can be held up by the host's files.
best_dump()
{
	local run

	for ((run = 0; run < runs + 4; run++)); do
		await_tear_down
		timed "${@:2}" "$target"
		grep -q "$1" out || die "$2 missed $1: $(<out)"
		echo "$elapsed $cpu_time"
	done >dumps
	best=$(calc "1000 * $(cut -d ' ' -f 1 dumps | sort -g | sed -n 1p)")
	best_cpu=$(calc "1000 * $(cut -d ' ' -f 2 dumps | sort -g | sed -n 1p)")
	figure "${*:2}" "$best" "million $unit, $best_cpu on the CPU"
}

# snapshot_of_one FUNCTION
snapshot_of_one()
{
	local ours ours_cpu options

	best_dump "$1" sampctl snapshot --tgid
	ours=$best ours_cpu=$best_cpu
	$rivals || return 0
	# With the first options it prints lines and inlined calls, as sampctl does.
	for options in '-i -s -p' -p; do
		# shellcheck disable=SC2086 # They are several words.
		best_dump "$1" eu-stack $options
		figure "sampctl's time over that" "$ours / $best" \
			"$(printf 'and %.2f on the CPU' "$(calc "$ours_cpu / $best_cpu")")"
	done
}

row_snapshot()
{
	copy_into_guest sampctl eu-stack sleep cat bash
	keep_clock_running
	# What sampctl decompresses depends on where in the C library a thread is.
	echo "A dump of one thread in pthread_cond_wait(), start to finish"
	launch kmod/sampling sleepers 1
	snapshot_of_one wait_forever
	echo "The same in nanosleep()"
	sleep 1000 &
	target=$!
	sleep 0.2
	snapshot_of_one __libc_start_main
	echo "The same in read()"
	mkfifo silent
	cat <>silent &
	target=$!
	sleep 0.2
	snapshot_of_one __libc_start_main
	echo "The same in pselect()"
	bash -c 'read -r -t 1000' <>silent &
	target=$!
	sleep 0.2
	snapshot_of_one __libc_start_main
	rm silent
}

row_snapshot_bare()
{
	local options=(--runs "$runs" --cpu "$cpu")

	$rivals || options+=(--ours)
	echo "With no debug info for the C library:"
	unshare --mount sh -c 'mount -t tmpfs none /usr/lib/debug && exec "$@"' sh \
		"$here/run" "${options[@]}" snapshot | tail -n +2
}

row_snapshot_crowd()
{
	local ours

	keep_clock_running
	echo "A dump of 3,000 threads, start to finish"
	launch kmod/sampling sleepers 3000
	# The first run fills the page cache.
	timed sampctl snapshot --tgid "$target"
	await_tear_down
	timed sampctl snapshot --tgid "$target"
	grep -q '^2,999 threads' out || die "sampctl missed threads: $(<out)"
	ours=$elapsed
	figure 'sampctl snapshot' "$ours * 1000" "million $unit"
	figure 'of which on the CPU' "$cpu_time * 1000" "million $unit"
	$rivals || return 0
	timed eu-stack -1 --pid "$target"
	timed eu-stack --pid "$target"
	[ "$(grep -c wait_forever out)" = 3000 ] || die "eu-stack missed threads"
	figure eu-stack "$elapsed * 1000" "million $unit"
	figure 'the one over the other' "$elapsed / $ours" ''
}
