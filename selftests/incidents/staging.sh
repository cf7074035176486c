# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck disable=SC2034 # The cases use these variables.
# What the stage() of a case calls in the guest: to start programs, disks and
# limits, to see that the trouble has set in, and to record it.

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib/tap.sh"
# shellcheck source=selftests/runner/guest.sh
. "$SOURCE_DIR/runner/guest.sh"

incidents=$SOURCE_DIR/incidents
programs=$incidents/programs
workloads=$BUILD_DIR/incidents/workloads
loads=$workloads/loads
built=$BUILD_DIR/incidents/programs
python=/usr/bin/python3
cgroups=/sys/fs/cgroup/incident
DURATION=2s
# Loading a locale is much of what a small program costs under emulation.
export LC_ALL=C DM_DISABLE_UDEV=1

# enter_cgroups: programs are started in a cgroup, and end with the test.
enter_cgroups()
{
	cgroup=$cgroups/plain
	mkdir -p "$cgroup"
	defer remove_cgroups
}

# stage_case NAME DIR: leaves DIR/NAME.data only if every step succeeds.
stage_case()
{
	values=$2/$1.values snapshot=$2/$1.snapshot
	rm -f "$2/$1.data" "$snapshot"
	: >"$values"
	enter_cgroups
	# shellcheck source=/dev/null
	. "$incidents/cases/$1.sh"
	stage
	cp sampctl.data "$2/$1.data"
}

# remember NAME VALUE: gives the case's expect() a variable.
remember()
{
	printf '%s=%q\n' "$1" "$2" >>"$values"
}

quietly()
{
	"$@" >/dev/null 2>&1
}

# Programs

is_in_cgroup()
{
	[[ $(<"/proc/$pid/cgroup") == *"/incident/"* ]]
}

# start COMMAND...: runs it in the background, in $cgroup, as $pid.
start()
{
	(echo 0 >"$cgroup/cgroup.procs" && exec "$@") <&0 &
	pid=$!
	eventually is_in_cgroup
}

# start_as NAME PROGRAM ARGUMENT...: under a name that gives no reason away.
start_as()
{
	ln -sf "$(command -v "$2")" "$1"
	start "./$1" "${@:3}"
}

# start_rival PROGRAM ARGUMENT...: the process to blame, which is backup/$rival.
start_rival()
{
	start_as backup "$@"
	rival=$pid
	remember rival "$rival"
}

# start_bystander PROGRAM ARGUMENT...: one like it that is not to blame, "indexer".
start_bystander()
{
	start_as indexer "$@"
}

# on_cpu CPU COMMAND...: whatever it starts may use only that CPU.
on_cpu()
{
	local self=$BASHPID all

	all=$(taskset -p "$self")
	taskset -cp "$1" "$self" >/dev/null
	"${@:2}"
	taskset -p "${all##* }" "$self" >/dev/null
}

# start_ready COMMAND...: returns once it has printed "ready".
start_ready()
{
	: >output
	start "$@" >>output
	await grep -q '^ready' output
}

# start_party NAME ARGUMENT...: workloads/parties under that name, once it is ready.
start_party()
{
	ln -sf "$workloads/parties" "$1"
	start_ready "./$1" "${@:2}"
}

# blame NAME [PID]: the headline has to name this process, by default $pid, as
# $culprit.
blame()
{
	await grep -qx "$1" "/proc/${2-$pid}/comm"
	remember culprit "\\b$1/${2-$pid}\\b"
}

# start_holder_of FILE: the process to blame, which sleeps with a flock() on FILE.
start_holder_of()
{
	start_as backup flock -F "$1" sleep 1000
	await_in nanosleep 1 sleep
	blame sleep
}

# start_staff ROLE...: threads that hold and want the kernel's locks. The roles are
# explained in kmod/warehouse/workloads/staff.c.
start_staff()
{
	[ -e /dev/warehouse ] || insmod "${STACKSAMPLER_KO%/*}/warehouse.ko"
	start_ready "$BUILD_DIR/kmod/warehouse/workloads/staff" "$@"
}

# start_town: twenty idle daemons, whose names begin with "daemon".
start_town()
{
	start_ready "$BUILD_DIR/machine/workloads/town" 20 3
}

is_empty()
{
	[[ $(<$cgroups/cgroup.events) == *'populated 0'* ]]
}

end_programs()
{
	echo 1 >$cgroups/cgroup.kill
	eventually is_empty
}

remove_cgroups()
{
	end_programs
	rmdir $cgroups/*/ $cgroups
	sed 's/\</-/g' /sys/fs/cgroup/cgroup.controllers >/sys/fs/cgroup/cgroup.subtree_control
}

# limit SETTING VALUE [CGROUP]: for the programs that are started from now on.
limit()
{
	echo "+${1%.*}" | tee {/sys/fs/cgroup,$cgroups}/cgroup.subtree_control >/dev/null
	cgroup=$cgroups/${3-batch}
	mkdir -p "$cgroup"
	echo "$2" >"$cgroup/$1"
	defer end_programs
}

# unlimit: the programs that are started from now on are outside those cgroups.
unlimit()
{
	cgroup=$cgroups/plain
}

hide_libc_debug_info()
{
	[ -d /usr/lib/debug/.build-id ] || return 0
	mount -t tmpfs none /usr/lib/debug/.build-id
	defer umount /usr/lib/debug/.build-id
}

# Evidence

succeeds_or_died()
{
	"$@" || { ! is_empty || fail "every program ended before: $*"; false; }
}

# await COMMAND...: waits until it succeeds, while any program is left.
await()
{
	eventually succeeds_or_died "$@"
}

# threads_of_incident FILE: sets "files" to that file in /proc of each thread.
threads_of_incident()
{
	local list tid

	files=()
	for list in "$cgroups"/*/cgroup.threads; do
		while read -r tid; do
			files+=("/proc/$tid/task/$tid/$1")
		done <"$list"
	done
}

# are_in FUNCTION COUNT NAME
are_in()
{
	local files file name stacks=()

	threads_of_incident comm
	for file in "${files[@]}"; do
		read -r name 2>/dev/null <"$file" || continue
		# shellcheck disable=SC2053 # A pattern.
		[[ $name != $3 ]] || stacks+=("${file%comm}stack")
	done
	[ "$(grep -lsE -- "$1" /dev/null "${stacks[@]}" | wc -l)" -ge "$2" ]
}

# await_in FUNCTION [COUNT [NAME]]: until so many threads, of that name, have a
# match of the regular expression FUNCTION on their kernel stacks.
await_in()
{
	eventually are_in "$1" "${2-1}" "${3-*}"
}

is_quiet()
{
	local files

	for _ in 1 2 3 4 5; do
		threads_of_incident status
		! grep -qsE '^State:.[RD]' "${files[@]}" || return 1
		sleep 0.05
	done
}

# await_quiet: until start-up is over, and no thread has run for a while.
await_quiet()
{
	await is_quiet
}

# has_counted FILE KEY: this counter of $cgroup is above zero.
has_counted()
{
	grep -qE "^$2 [1-9]" "$cgroup/$1"
}

# has_run PID: it has had half a second of CPU time.
has_run()
{
	awk '{ exit $14 + $15 < 50 }' "/proc/$1/stat"
}

# has_unread_request PORT: a connection to it has data that the server left unread.
has_unread_request()
{
	ss -Htn state established sport = "$1" | grep -q '^[1-9]'
}

# stop PID
stop()
{
	kill -STOP "$1"
	await grep -q '^State:.T' "/proc/$1/status"
}

# Recording

# record [OPTION...]: attaches to $pid, which has to outlive the session. With
# $SNAPSHOT set, it also takes a snapshot.
record()
{
	sampctl start -d $DURATION --tgid "$pid" "$@" >/dev/null
	[[ $(<"/proc/$pid/stat") == *') '[!Z]* ]] || fail "the target ended"
	[ -z "${SNAPSHOT-}" ] || sampctl snapshot --tgid "$pid" "$@" >"$snapshot"
}

# record_machine: the same for every task.
record_machine()
{
	sampctl start -d $DURATION --all >/dev/null
	[ -z "${SNAPSHOT-}" ] || sampctl snapshot --all >"$snapshot"
}

# record_command COMMAND...: samples it from its start to its end.
record_command()
{
	sampctl start -- "$@" >/dev/null
}

has_no_sampctl()
{
	! pgrep -x sampctl >/dev/null
}

# Networks

# second_network: a cable from near0, 192.0.2.1, to 192.0.2.2 in the namespace "far".
second_network()
{
	ip netns add far
	defer ip netns delete far
	ip link add near0 type veth peer far0 netns far
	defer ip link delete near0
	ip address add 192.0.2.1/24 dev near0
	ip -n far address add 192.0.2.2/24 dev far0
	ip link set near0 up
	ip -n far link set far0 up
}

# has_timer NAME: some TCP connection has this timer running.
has_timer()
{
	[[ $(ss -Htno) == *"timer:($1"* ]]
}

# Disks

remove_module()
{
	end_programs
	eventually quietly rmmod "$1"
}

# null_disk MILLISECONDS [PARAMETER...]: /dev/nullb0 takes so long over a request.
null_disk()
{
	modprobe null_blk irqmode=2 completion_nsec=$(($1 * 1000000)) "${@:2}"
	defer remove_module null_blk
	echo none >/sys/block/nullb0/queue/scheduler
}

# ram_disk: /dev/ram0 and /dev/ram1, of 512 MB each.
ram_disk()
{
	modprobe brd rd_nr=2 rd_size=$((512 << 10))
	defer remove_module brd
}

# delay_table READ-MILLISECONDS WRITE-MILLISECONDS
delay_table()
{
	echo "0 $((512 << 11)) delay /dev/ram0 0 $1 /dev/ram0 0 $2"
}

set_delays()
{
	dmsetup reload disk --table "$(delay_table "$@")"
	dmsetup resume --nolockfs disk
}

remove_disk()
{
	end_programs
	eventually quietly dmsetup remove disk
}

# delayed_disk: /dev/dm-0, which is quick until slow_down.
delayed_disk()
{
	ram_disk
	modprobe dm-delay
	dmsetup create disk --table "$(delay_table 0 0)"
	defer remove_disk
}

# slow_down READ-MILLISECONDS WRITE-MILLISECONDS
slow_down()
{
	set_delays "$@"
	defer set_delays 0 0
}

unmount()
{
	end_programs
	umount "$1"
}

# file_system ext4|xfs DEVICE [DIRECTORY]: makes one, and mounts it there or on /mnt.
file_system()
{
	local options=noatime dir=${3-/mnt}

	if [ "$1" = ext4 ]; then
		mkfs.ext4 -q -b 4096 -J size=8 -E nodiscard,lazy_journal_init "$2" 256M
		options+=,noinit_itable
	else
		mkfs.xfs -q -K "$2"
	fi
	mount -t "$1" -o $options "$2" "$dir"
	defer unmount "$dir"
}

# loop_disk FILE: /dev/loop0.
loop_disk()
{
	modprobe loop
	losetup /dev/loop0 "$1"
	defer remove_loop_disk
}

remove_loop_disk()
{
	end_programs
	losetup -d /dev/loop0
}

# read_elsewhere DEVICE: a bystander keeps that other disk busy.
read_elsewhere()
{
	start_bystander dd if="$1" of=/dev/null bs=256k iflag=direct
}

# swap_on DEVICE
swap_on()
{
	mkswap -q "$1" 2>/dev/null
	swapon "$1"
	defer swap_off "$1"
}

swap_off()
{
	end_programs
	swapoff "$1"
}

# cold_file PATH MEGABYTES: a file that is not in the page cache.
cold_file()
{
	dd if=/dev/zero of="$1" bs=1M count="$2" oflag=direct status=none
}
