#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Stacks of real captures, while mappings, files and the kernel change.

# shellcheck source=selftests/stacks/common.sh
. "$(dirname "$0")/../stacks/common.sh"

shifting=$workloads/shifting
chain_calls="_start;${frames}main;outer;middle;inner;"

# sample OPTION...: sets $summary, on one line, and the folded $stacks.
sample()
{
	summary=$(sampctl start "$@" | tr -s ' \n' ' ')
	stacks=$(sampctl export)
}

sample_briefly()
{
	sample --tgid "$pid" -d 100ms "$@"
}

# expect_samples LEAST MOST REGEX: that many samples have a matching stack.
expect_samples()
{
	local count

	count=$(awk -v wanted="$3" '$0 ~ wanted { n += $NF } END { print n + 0 }' <<<"$stacks")
	(($1 <= count && count <= $2)) || fail "$count samples of /$3/ in: $stacks"
}

test_libraries_at_one_address()
{
	sample -- "$shifting" load "$programs"/plugin.{one,two,one}.so
	expect_match '^(0x[0-9a-f]+) \1 \1 ' "$summary"
	expect_samples 58 62 ';main;load;run;in_one;usleep;'
	expect_samples 29 31 ';main;load;run;in_two;usleep;'
}

test_programs_that_overlayfs_has_copied_up()
{
	mkdir lower upper work merged
	cp "$programs"/{chain.bfd,plugin.two.so} lower
	mount -t overlay -o lowerdir=lower,upperdir=upper,workdir=work none merged
	chmod 700 merged/*
	sample -- "$shifting" load merged/plugin.two.so
	expect_samples 29 31 ';main;load;run;in_two;usleep;'
	start_asleep merged/chain.bfd
	sample_briefly
	expect_match "$chain_calls" "$stacks"
	rm merged/chain.bfd
	sample_briefly
	expect_match "$chain_calls" "$stacks"
	umount --lazy merged
}

test_exec()
{
	local how

	for how in exec thread-exec; do
		sample -- "$shifting" "$how" "$shifting" load "$programs/plugin.one.so"
		expect_samples 29 31 ';before_exec;sleep_for;'
		expect_samples 29 31 ';main;load;run;in_one;'
	done
}

# The children and their files are gone before sampctl unwinds them.
test_brief_children()
{
	cp "$shifting" app
	# shellcheck disable=SC2016 # For that shell.
	sample -F 1000 -- sh -c 'for i in 1 2 3 4 5 6 7 8; do ./app blink; done; rm app'
	stacks=$(sampctl export --state sleeping)
	expect_samples 32 48 '^app;_start;.*;main;blink;sleep_for;'
}

test_code_moved_during_the_run()
{
	BRIEF=1 sample -- "$programs/hugetext"
	! on_debug_kernel || skip 'on the debug kernel it exits before a stack is unwound'
	expect_samples 25 31 '^hugetext;_start;.*;main;serve_table;await_order;'
}

test_several_targets()
{
	local first

	start_asleep "$programs/chain.lld"
	first=$pid
	start_asleep "$workloads/tricky" deep 1
	sample_briefly --tgid "$first"
	expect_match "chain.lld;$chain_calls" "$stacks"
	expect_match "tricky;_start;${frames}main;deep;recurse;rest;" "$stacks"
}

test_replaced_binary()
{
	cp "$programs/chain.bfd" app
	start_asleep ./app
	rm app
	cp "$workloads/tricky" app
	sample_briefly
	expect_match "app;$chain_calls" "$stacks"
}

test_exited_leader()
{
	start_asleep "$shifting" leader-exits
	sample_briefly
	expect_match "orphan;clone3?;start_thread;orphan;" "$stacks"
}

test_thread_that_has_not_run_yet()
{
	local kind

	for kind in newborn stackless-newborn; do
		sample -- "$shifting" "$kind"
		expect_samples 29 31 '^newborn;clone3?;[^;]*_.k.'
	done
}

test_alternate_signal_stack()
{
	start_asleep "$workloads/tricky" handler alternate
	sample_briefly
	expect_match "^tricky;_start;${frames}main;in_handler;interrupted;[^;]+;resting_handler;" \
		"$stacks"
}

test_other_c_libraries()
{
	local libc

	for libc in 32 musl; do
		start_asleep "$programs/chain.$libc"
		sample_briefly
		expect_match "$chain_calls" "$stacks"
		expect_match 'User stacks: 100% whole' "$summary"
	done
}

test_go_caller_of_c()
{
	start "$programs/ledger"
	eventually are_in_call 2 230 # clock_nanosleep
	sample_briefly
	expect_samples 18 22 ';main.total;main.loadInvoice;.*;runtime.asmcgocall;[^;]*;slow_driver;'
	expect_match 'User stacks: 100% whole' "$summary"
}

test_20000_mappings()
{
	sample -- "$workloads/hoard" mappings "$programs/plugin.one.so" 20000
	stacks=$(sampctl export --state sleeping)
	expect_samples 15 31 '^hoard;_start;.*;map_often;sleep_for;'
	expect_match 'User stacks: 100% whole' "$summary"
}

test_running_in_libc()
{
	start "$programs/chain.bfd" busy
	sample_briefly -F 2000
	expect_match 'User stacks: 100% whole' "$summary"
	expect_samples 198 200 '^chain.bfd;_start;.*;main'
}

test_running_in_the_vdso()
{
	start "$workloads/tricky" time
	sample_briefly -F 2000
	expect_samples 198 200 '^tricky;_start;.*;main;ask_time'
	expect_match ',time,\[vdso\],' ",$(sampctl report --view functions --format csv | tr '\n' ,)"
}

# Outside the container, that path is another program.
test_target_in_a_container()
{
	mkdir root
	cp "$programs/chain.static" root/init
	start unshare --pid --mount --fork --kill-child chroot root /init
	pid=$(pgrep -P "$pid")
	eventually is_asleep
	sample_briefly
	expect_match "init;$chain_calls" "$stacks"
	expect_match "\"tid\": *${pid}[,}]" "$(sampctl report --view threads --format json)"
}

test_sampctl_in_a_container()
{
	unshare --pid --fork --mount-proc \
		sampctl start -- "$shifting" load "$programs/plugin.one.so" >/dev/null
	expect_match ';main;load;run;in_one;' "$(sampctl export)"
	expect_match '"tid": *[0-9][,}]' "$(sampctl report --view threads --format json)"
}

test_recursion()
{
	start_asleep "$workloads/tricky" deep 1000
	sample_briefly
	expect_match "^tricky;_start;${frames}deep;(recurse;){1000}rest;" "$stacks"
	sample_briefly --stack-size 8K
	expect_match '100% truncated.* raise --stack-size' "$summary"
	expect_match '^tricky;\[truncated\];recurse;' "$stacks"
}

test_swapped_stack()
{
	local device

	modprobe loop
	fallocate -l 16M swap
	device=$(losetup --find --show swap)
	defer losetup --detach "$device"
	mkswap -q "$device"
	swapon "$device"
	defer swapoff "$device"
	start_asleep "$shifting" swapped
	sample_briefly
	expect_match '50% unreadable' "$summary"
	expect_match "swapped;\[unreadable\];${frames}[a-z_0-9]*sys_pause_\[k\]" "$stacks"
}

test_threads_without_a_user_side()
{
	start_asleep "$shifting" ring
	sample_briefly
	expect_match "iou-sqp-$pid(;[^;]*_\[k\])*;io_sq_thread_\[k\]" "$stacks"
	expect_match 'User stacks: 100% whole' "$summary"
	sample --tgid 2 -d 100ms
	expect_match '^kthreadd(;[^;]*_\[k\])*;kthreadd_\[k\]' "$stacks"
	expect_match 'User stacks: none' "$summary"
}

test_module_loaded_during_the_run()
{
	local module=uhid wait=(device /dev/uhid) function=uhid_char_read

	# The debug kernel has no such driver, and Debian's have fuse built in.
	modinfo "$module" &>/dev/null ||
		module=fuse wait=(fuse .) function=fuse_dev_do_read
	modprobe -r "$module"
	sample -- sh -c "sleep 0.5; modprobe $module; exec \"\$@\"" - "$shifting" "${wait[@]}"
	expect_samples 29 31 "${function}[^;]* .$module._.k."
}

test_hidden_kernel_addresses()
{
	local setting=/proc/sys/kernel/kptr_restrict

	defer sysctl -q "kernel.kptr_restrict=$(<"$setting")"
	echo 2 >"$setting"
	start_asleep "$programs/chain.bfd"
	sample_briefly
	expect_match 'kernel.kptr_restrict' "$summary"
	expect_match "$chain_calls" "$stacks"
}

run_tests
