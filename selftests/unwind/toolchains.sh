#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Whole stacks from every toolchain, and at every instruction.

# shellcheck source=selftests/stacks/common.sh
. "$(dirname "$0")/../stacks/common.sh"

# expect_chain PROGRAM [CALLS]: both threads have the calls of the source.
expect_chain()
{
	local calls=${2-outer;middle;inner} stacks

	start_asleep "$1"
	stacks=$(inspect)
	expect_match "whole _start;${frames}main;$calls;${frames}[a-z_]*nanosleep" "$stacks"
	expect_match "whole ${frames}worker;$calls;${frames}[a-z_]*nanosleep" "$stacks"
}

# expect_every_step REGEX STEPS COMMAND...: leaves the stacks in ./steps.
expect_every_step()
{
	start "${@:3}"
	inspect --steps "$2" | grep -v '^note' >steps
	finish
	[ "$(grep -cE "^$1" steps)" = $(($2 + 1)) ] ||
		fail "$3: $(grep -vE "^$1" steps | sort | uniq -c)"
}

test_linkers()
{
	local linker

	for linker in bfd lld mold fixed static clang debug-frame; do
		expect_chain "$programs/chain.$linker"
	done
}

test_32_bit()
{
	expect_chain "$programs/chain.32"
}

test_musl_has_no_cfi_and_no_frame_pointers()
{
	expect_chain "$programs/chain.musl"
	expect_chain "$programs/chain.musl-static"
}

test_program_without_cfi()
{
	expect_chain "$programs/chain.no-cfi" 'outer;inner'
}

test_program_without_section_headers()
{
	cp "$programs/chain.bfd" app
	# Clears e_shoff, and e_shnum with e_shstrndx.
	dd if=/dev/zero of=app bs=1 seek=40 count=8 conv=notrunc status=none
	dd if=/dev/zero of=app bs=1 seek=60 count=4 conv=notrunc status=none
	start_asleep ./app
	expect_equal 2 "$(inspect | grep -c '^whole')"
}

test_agrees_with_eu_stack()
{
	local ours theirs

	start_asleep "$programs/chain.bfd"
	ours=$(inspect --lines | grep -oE 'chain\.c:[0-9]+' | sort)
	theirs=$(eu-stack -i -s -p "$pid" | grep -oE 'chain\.c:[0-9]+' | sort)
	expect_match chain "$theirs"
	expect_equal "$theirs" "$ours"
}

in_churn="whole _start;${frames}main(;churn|$|;(_IO_|__)?fflush)"

test_every_instruction_of_libc_plt_and_vdso()
{
	local linker

	for linker in bfd lld mold; do
		expect_every_step "$in_churn" 4000 "$programs/chain.$linker" busy
		grep -q 'churn;.*;compare' steps
		grep -qE 'clock_getres;.*(vdso|clock_getres)' steps
		grep -q 'churn;qsort@plt$' steps
	done
}

# Nothing is certain at an indirect jump in musl, and the CFI of glibc's i386
# memcpy() leaves out a push. There a stack must end, and not go astray.
test_every_instruction_where_cfi_is_missing()
{
	local libc

	for libc in 32 musl musl-static; do
		expect_every_step "($in_churn|truncated [^;]*$)" 4000 \
			"$programs/chain.$libc" busy
		grep -q 'churn;.*;compare' steps
		(($(grep -c ^whole steps) > 3920))
	done
}

test_every_instruction_of_a_signal()
{
	expect_every_step "whole _start;${frames}main;signals" 500 "$workloads/tricky" signals
	grep -q ';raise;.*;brief_handler$' steps
}

test_every_instruction_from_the_first()
{
	local program

	for program in bfd static; do
		start "$workloads/tricky" hold "$programs/chain.$program"
		pid=$greeting
		inspect --steps 1000 | grep -v '^note' >steps
		expect_match '^whole [^;]+$' "$(head -1 steps)"
		expect_equal '1001 whole' "$(cut -d' ' -f1 steps | uniq -c | xargs)"
	done
}

test_constructor_of_a_library()
{
	local pair

	for pair in 64:bfd 32:32; do
		start_asleep env LD_PRELOAD="$programs/constructor.${pair%:*}.so" \
			"$programs/chain.${pair#*:}"
		expect_match "^whole ld-linux[^;]*;${frames}construct;[a-z_]*pause" \
			"$(inspect | grep -v '^note')"
	done
}

# What is inferred from instructions must be what the compiler's tables say.
test_inference_agrees_with_cfi()
{
	local program

	strip -o with "$programs/chain.static"
	objcopy -R .eh_frame with without 2>/dev/null
	for program in with without; do
		start_asleep "./$program"
		inspect | grep -v ^note | sed "s/$program+//g" | sed -n 1p >"$program.stack"
	done
	expect_match '^whole (0x[0-9a-f]+;){5}' "$(<with.stack)"
	# Where __libc_start_main() begins is a guess: it has no symbol and no return.
	expect_match "^($(<with.stack)|truncated $(cut -d';' -f2- with.stack))$" "$(<without.stack)"
}

test_signal_handler()
{
	start_asleep "$workloads/tricky" handler
	expect_match "whole ${frames}main;in_handler;interrupted;[^;]+;resting_handler;rest;" \
		"$(inspect)"
}

test_alternate_signal_stack()
{
	start_asleep "$workloads/tricky" handler alternate
	expect_match "^truncated interrupted;[^;]+;resting_handler;rest;" "$(inspect)"
}

test_call_as_last_instruction()
{
	local line

	line=$(line_of '	never_returns();' "$SOURCE_DIR/stacks/workloads/tricky.c")
	start_asleep "$workloads/tricky" last-call
	expect_match "^whole .*;last_call@tricky.c:$line\{never_returns\(\);\};never_returns@" \
		"$(inspect --lines)"
}

test_recursion()
{
	start_asleep "$workloads/tricky" deep 1000
	expect_match '^whole _start' "$(inspect)"
	expect_equal 1000 "$(inspect | grep -o recurse | wc -l)"
	expect_match '^capped recurse;.*;rest;' "$(inspect --cap 8192)"
}

test_unreadable_stack_keeps_its_leaf()
{
	start_asleep "$workloads/tricky" deep 1
	expect_match '^unreadable [a-z_]*pause$' "$(inspect --cap 0)"
}

test_exited_leader()
{
	start_asleep "$workloads/shifting" leader-exits
	expect_match "^whole ${frames}orphan;" "$(inspect)"
}

test_go()
{
	local program stacks line

	line=$(line_of '		inner()' "$SOURCE_DIR/stacks/programs/gopher.go")
	for program in gopher gopher.stripped; do
		start_asleep "$programs/$program"
		stacks=$(inspect)
		expect_match 'whole runtime.goexit;runtime.main;main.main;main.outer;main.inner;syscall.Nanosleep' "$stacks"
		expect_no_match 'truncated|\+0x' "$stacks"
		expect_match "main.outer@gopher.go:$line" "$(inspect --lines)"
	done
}

test_go_on_the_threads_own_stack()
{
	local stacks=''

	start "$programs/gopher.stripped" collect
	# Nearly all of a collection is done there.
	for _ in {1..100}; do
		stacks=$(inspect | grep runtime.systemstack\;) && break
	done
	expect_match "whole runtime.goexit;${frames}runtime.systemstack;runtime\." "$stacks"
	for _ in {1..100}; do
		stacks=$(inspect --one-stack | grep runtime.systemstack\;) && break
	done
	expect_match 'whole runtime.mstart;runtime.systemstack;runtime\.' "$stacks"
}

test_node()
{
	start node --perf-basic-prof --no-logfile-per-isolate --always-sparkplug \
		--no-lazy-feedback-allocation "$SOURCE_DIR/stacks/programs/jit.js"
	defer rm -f "/tmp/perf-$pid.map"
	eventually is_asleep
	expect_match "whole _start;${frames}node::Start;${frames}[^;]*jitOuter[^;]*;[^;]*jitInner[^;]*;$frames.*FutexEmulation" \
		"$(inspect)"
}

run_tests
