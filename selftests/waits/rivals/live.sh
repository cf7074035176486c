#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# What the finders of storage, limits and the CPU say where no incident goes: in
# other namespaces, on stacked devices, under cgroup v1, and when nobody is to blame.

# shellcheck source=selftests/waits/rivals/common.sh
. "$(dirname "$0")/common.sh"

DIRECT='blkdev_direct_IO|submit_bio_wait|iomap_dio_rw'

test_path_through_symbolic_link()
{
	set_up
	ram_disk
	file_system ext4 /dev/ram1 /srv
	mkdir /srv/data
	file_system ext4 /dev/ram0 /srv/data
	mkdir /srv/data/books
	ln -s /data/books /srv/in_root
	ln -s data/books /srv/relative
	cp /run/busybox /srv
	freeze /srv/data
	start mkdir /srv/data/new
	await_in percpu_rwsem_wait
	expect_facts device 'device,,ram0,,/srv/data,0' /srv/data/new
	start chroot /srv /busybox mkdir /in_root/new
	await_in percpu_rwsem_wait 2
	expect_facts device 'device,,ram0,,/srv/data,0' /in_root/new
	start env -C /srv touch relative/../new
	await_in percpu_rwsem_wait 3
	expect_facts device 'device,,ram0,,/srv/data,0' relative/../new
}

test_overlay_in_a_container()
{
	set_up
	ram_disk
	file_system ext4 /dev/ram0
	mkdir /mnt/{upper,work} lower
	modprobe overlay
	mkfifo go
	start_ready unshare --mount --pid --kill-child sh -ec "
		mount -t overlay -o lowerdir=$PWD/lower,upperdir=/mnt/upper,workdir=/mnt/work none /opt
		exec 3>/opt/log
		echo ready
		read word <go
		exec yes >&3"
	freeze /mnt
	echo go >go
	await_in percpu_rwsem_wait 1 yes
	pid_of yes
	expect_facts device 'device,,ram0,,/opt,0'
}

# The rival is in namespaces of its own, where the disk's node has another name.
test_rival_under_a_loop_device()
{
	set_up
	null_disk 20 nr_devices=2
	loop_disk /dev/nullb0
	losetup --direct-io=on /dev/loop0
	start unshare --mount --pid --kill-child sh -ec "
		mount -t tmpfs none /opt
		mknod /opt/nullb1 b $(tr : ' ' </sys/block/nullb0/dev)
		cp /bin/dd /opt/backup
		exec /opt/backup if=/opt/nullb1 of=/dev/null bs=256k iflag=direct"
	await_in "$DIRECT" 1 backup
	pid_of backup
	rival=$pid
	read_elsewhere /dev/nullb1
	start dd if=/dev/loop0 of=/dev/null bs=4k iflag=direct
	await_in "$DIRECT" 1 dd
	expect_facts device,users \
		"device,,loop0,,,0 competitor,backup/$rival,loop0,keeps it busy,/incident/plain,[0-9]+"
}

test_log_here_and_work_elsewhere()
{
	set_up
	null_disk 20
	delayed_disk
	file_system ext4 /dev/dm-0
	cold_file /mnt/archive.bin 16
	slow_down 50 0
	start_bystander dd if=/dev/zero of=/dev/nullb0 bs=1M oflag=direct status=progress \
		2>/mnt/progress 3<>/mnt/state
	start dd if=/mnt/archive.bin of=/dev/null bs=4k iflag=direct
	await_in "$DIRECT" 1 dd
	expect_facts device,users,dirtiers,io-limit 'device,,dm-0,,/mnt,0'
}

test_idle_completion_thread()
{
	local idle

	set_up
	null_disk 100
	start_as app "$loads" stand_by /dev/nullb0
	idle=$pid
	await_in read_events 1 app
	expect_facts device,users 'nothing,,,,,0'
	start_bystander "$loads" prefetch /dev/nullb0
	await_in read_events 1 indexer
	expect_facts device,users 'device,,nullb0,,,0'
	pid=$idle
	expect_facts device,users 'nothing,,,,,0'
}

test_requests_on_a_stuck_disk()
{
	local busy

	set_up
	delayed_disk
	loop_disk /dev/dm-0
	# A buffered read would keep the inode's lock, which dd wants for lseek().
	losetup --direct-io=on /dev/loop0
	dmsetup suspend --nolockfs disk
	defer dmsetup resume disk
	start_as app "$loads" prefetch /dev/loop0
	busy=$pid
	await_in read_events 1 app
	expect_facts device,users 'device,,loop0,,,0'
	start_bystander "$loads" stand_by /dev/loop0
	await_in read_events 1 indexer
	expect_facts device,users 'nothing,,,,,0'
	pid=$busy
	expect_facts device,users 'device,,loop0,,,0'

	# Those that merely wait beside it are not to blame.
	start_bystander dd if=/dev/dm-0 of=/dev/null bs=4k iflag=direct
	start dd if=/dev/dm-0 of=/dev/null bs=4k iflag=direct
	await_in "$DIRECT" 2
	expect_facts device,users 'device,,dm-0,suspended,,0'
}

# stuck_sync DEVICE: it is on the delayed disk, and another disk is busy too.
stuck_sync()
{
	null_disk 50
	file_system ext4 "$1"
	read_elsewhere /dev/nullb0
	slow_down 0 5000
	echo entry >/mnt/log
	start sync
	await_in ksys_sync 1 sync
}

test_sync_of_everything()
{
	set_up
	delayed_disk
	loop_disk /dev/dm-0
	losetup --direct-io=on /dev/loop0
	stuck_sync /dev/loop0
	expect_facts device 'device,,loop0,,/mnt,0'
}

# dm-delay counts a request only when it passes it on, and so looks idle.
test_sync_of_a_disk_that_hides_its_requests()
{
	set_up
	delayed_disk
	stuck_sync /dev/dm-0
	expect_facts device 'nothing,,,,,0'
}

test_limits_that_are_not_hit()
{
	set_up
	null_disk 100
	limit io.max "$(</sys/block/nullb0/dev) riops=1000 wiops=2"
	limit memory.max 64M
	limit cpu.max '90000 100000'
	start dd if=/dev/nullb0 of=/dev/null bs=4k iflag=direct
	await_in "$DIRECT" 1 dd
	expect_facts device,io-limit,memory-limit,cpu-limit 'device,,nullb0,,,0'
}

test_limit_of_an_ancestor()
{
	set_up
	limit cpu.max '50000 100000'
	echo '10000 100000' >"$cgroups/cpu.max"
	start md5sum /dev/zero
	await grep -q '^nr_throttled [1-9]' "$cgroups/cpu.stat"
	expect_facts cpu-limit 'limit,,cpu.max,10000 100000,/incident,0'
}

test_short_lived_rivals()
{
	set_up
	on_cpu 1 start_rival sh -c 'while :; do (:); done'
	on_cpu 1 start nice -n 19 md5sum /dev/zero
	await grep -qx md5sum "/proc/$pid/comm"
	if on_debug_kernel; then
		expect_facts cpu-users "(.* )?competitor,backup/$rival,CPU 1,.*"
		skip 'on the debug kernel a fork costs the parent three times what its child uses'
	fi
	expect_facts cpu-users "(.* )?competitor,backup/$rival,CPU 1,through short-lived children,.*"
}

test_starved_in_exec()
{
	local starved

	set_up
	on_cpu 1 start nice -n 19 "$loads" start_over
	starved=$pid
	await grep -q '^State:.T' "/proc/$starved/status"
	on_cpu 1 start_rival md5sum /dev/zero
	pid=$starved
	kill -CONT "$pid"
	await is_in_exec "$pid"
	expect_facts cpu-users "(.* )?competitor,backup/$rival,CPU 1,.*"
	is_in_exec "$pid" || skip 'the exec ended before the finder did'
}

# The programs that are started from now on are in a v1 cgroup too.
v1_cgroup()
{
	grep -qw "^$1" /proc/cgroups || skip "the kernel has no $1 controller for cgroup v1"
	mkdir "$1"
	# The controller is free only once its last v2 cgroup has died.
	for _ in {1..50}; do
		! quietly mount -t cgroup -o "$1" none "$1" || break
		sleep 0.1
	done
	mountpoint -q "$1" || skip "the $1 controller is in use"
	mkdir "$1/batch"
	echo 0 >"$1/batch/cgroup.procs"
	defer remove_v1_cgroup "$1"
}

has_left_v1()
{
	grep -qP "^$1\t0\t" /proc/cgroups
}

remove_v1_cgroup()
{
	end_programs
	xargs -rn1 <"$1/batch/cgroup.procs" >"$1/cgroup.procs"
	eventually quietly rmdir "$1/batch"
	eventually grep -qP "^$1\t\d+\t1\t" /proc/cgroups
	umount "$1"
	eventually has_left_v1 "$1"
}

test_v1_cpu()
{
	set_up
	v1_cgroup cpu
	start md5sum /dev/zero
	echo "$BASHPID" >cpu/cgroup.procs
	echo 10000 >cpu/batch/cpu.cfs_quota_us
	await grep -q '^nr_throttled [1-9]' cpu/batch/cpu.stat
	expect_facts cpu-limit 'limit,,cpu.cfs_quota_us,10000,/batch,0'
}

test_v1_io()
{
	set_up
	ram_disk
	v1_cgroup blkio
	echo "$(</sys/block/ram0/dev) 40960" >blkio/batch/blkio.throttle.read_bps_device
	start dd if=/dev/ram0 of=/dev/null bs=4k iflag=direct
	await_in "$DIRECT" 1 dd
	expect_facts device,io-limit \
		'device,,ram0,,,0 limit,,blkio.throttle.read_bps_device,40960,/batch,0'
}

run_tests
