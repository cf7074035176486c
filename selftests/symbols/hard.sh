#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Names and lines in the binaries that mislead profilers.

# shellcheck source=selftests/stacks/common.sh
. "$(dirname "$0")/../stacks/common.sh"

sources=$SOURCE_DIR/stacks/programs

# places: the stacks of $pid with their lines, but not the text of those.
places()
{
	inspect --lines "$@" | sed 's/{[^@]*}\(;\|$\)/\1/g'
}

# The live code is on lines 4 to 6 of live.c, and the dead function is longer than
# the address at which that is linked.
write_live_and_dead()
{
	cat >live.c <<-'END'
	#include <stdio.h>
	#include <unistd.h>
	volatile int served;
	__attribute__((noinline)) void await_order(void) { pause(); served++; }
	__attribute__((noinline)) void serve_table(void) { await_order(); served++; }
	int main(void) { puts("ready"); fflush(stdout); serve_table(); return served; }
	END
	{
		echo 'volatile int sink;'
		echo 'static inline __attribute__((always_inline)) void help(int k) { sink = sink * 3 + k; }'
		echo 'void dead_report(void) {'
		seq -f 'help(%g);' 600
		echo '}'
	} >dead.c
}

test_dropped_code()
{
	local build

	write_live_and_dead
	cat live.c dead.c >both.c
	for build in 'gcc both.c' 'gcc live.c dead.c' 'gcc -gdwarf-4 -m32 both.c' \
		'gcc -fuse-ld=gold -gz dead.c live.c' 'clang -fuse-ld=lld both.c' \
		'gcc -fuse-ld=mold -gz both.c'; do
		rm -f app
		$build -O1 -g -ffunction-sections -Wl,--gc-sections -o app
		start_asleep ./app
		expect_match ';main@(live|both).c:6;serve_table@\1.c:5;await_order@\1.c:4;' "$(places)"
		expect_match ';main@(live|both).c:6;serve_table@\1.c:5;await_order@\1.c:4;' "$(places --few-frames)"
		finish
	done
}

test_overloads()
{
	local called='store_all;store(int);store(char const*);shop::Shelf::look();shop::Shelf::look() const'
	local inlined='shop::Shelf::count_up(double);shop::Shelf::count_up(long)'
	local compiler stacks

	inlined+=';shop::weigh(char);shop::weigh(shop::Order const&)'
	for compiler in g++ clang++ 'g++ -flto'; do
		rm -f app
		$compiler -O1 -g -o app "$sources/overloads.cc"
		start_asleep ./app
		stacks=$(inspect)
		[[ $stacks = *";main;$called;$inlined;shop::rest;"* ]] || fail "$compiler: $stacks"
	done
	strip --strip-debug -o bare app
	start_asleep ./bare
	stacks=$(inspect)
	[[ $stacks = *";main;$called;shop::rest;"* ]] || fail "from symbols alone: $stacks"
}

# build_split COMPILER...: ./app from two units, and the truth from a plain build.
build_split()
{
	rm -f ./*.dwo app app.dwp
	echo 'int other(int x) { return x * 3; }' >other.c
	"$@" -O2 -g -pthread -o plain other.c "$chain_source"
	"$@" -O2 -g -gsplit-dwarf -c other.c "$chain_source"
	"$@" -pthread -o app other.o chain.o
}

# Compares the frames of every byte of code.
expect_same_as_plain()
{
	local start size

	read -r start size < <(objdump -h app | awk '$2 == ".text" { print "0x" $4, "0x" $3 }')
	seq $((start)) $((start + size)) | xargs printf '%x\n' >addresses
	"$BUILD_DIR/stacks/lookup" "$PWD/plain" <addresses >truth
	"$BUILD_DIR/stacks/lookup" "$PWD/app" <addresses >ours
	grep -q $'^outer@.*\tmiddle@' truth
	diff truth ours | head
}

test_split_dwarf()
{
	local compiler

	for compiler in gcc 'gcc -gdwarf-4' 'gcc -gz' 'gcc -m32' clang 'clang -gdwarf-4' \
		'clang -ffunction-sections'; do
		# shellcheck disable=SC2086 # With its flags.
		build_split $compiler
		expect_same_as_plain
	done
}

test_split_dwarf_in_a_package()
{
	local pair

	for pair in 'gcc -gdwarf-4:dwp' 'clang:llvm-dwp'; do
		# shellcheck disable=SC2086 # With its flags.
		build_split ${pair%:*}
		"${pair#*:}" -e app -o app.dwp
		rm ./*.dwo
		expect_same_as_plain
	done
}

test_split_dwarf_that_is_elsewhere()
{
	build_split gcc
	start_asleep ./app
	mkdir kept
	mv chain.dwo kept
	cp other.dwo chain.dwo
	expect_match "note: no inlined calls for $PWD/app: .* no chain.dwo .*;outer@chain.c:[0-9]+;inner@" \
		"$(places)"
	expect_match '^whole .*;outer;middle;inner;' "$(inspect --symfs kept)"
}

test_code_moved_to_anonymous_memory()
{
	local flags where

	for flags in '' '-no-pie -Wl,-z,noseparate-code' -fuse-ld=lld -static; do
		rm -f app
		# shellcheck disable=SC2086 # Several, or none.
		gcc -O2 -g $flags -o app "$sources/hugetext.c"
		for where in '' memfd; do
			start_asleep ./app ${where:+"$where"}
			expect_no_match "r-xp [^$nl]*/app" "$(<"/proc/$pid/maps")"
			expect_match "^whole _start;${frames}main;serve_table;await_order;" "$(inspect)"
			finish
		done
	done
}

test_cold_part_has_the_name_of_its_function()
{
	objcopy --redefine-sym inner=inner.cold --strip-debug "$programs/chain.bfd" app
	start_asleep ./app
	expect_match ';main;outer;inner;' "$(inspect)"
}

# long_name COUNT: a program that waits in a function with so many template arguments.
long_name()
{
	{
		echo '#include <cstdio>'
		echo '#include <unistd.h>'
		seq -f 'struct a_rather_long_name_%g;' "$1"
		echo 'template <class...> void wait_here() { puts("ready"); fflush(stdout); pause(); }'
		echo "int main() { wait_here<$(seq -s, -f a_rather_long_name_%g "$1")>(); }"
	} | g++ -x c++ -o "app$1" -
	start_asleep "./app$1"
}

test_long_mangled_names()
{
	long_name 150
	expect_match ";main;wait_here<$(seq -s', ' -f a_rather_long_name_%g 150)>;" "$(inspect)"
	long_name 600
	expect_match ';main;wait_here<a_rather_long_name_1, [^;]*\.\.\.;' "$(inspect)"
}

test_mangled_name_that_nests_without_end()
{
	local kind

	for kind in P I1a; do
		objcopy --redefine-sym "inner=_Z1fI$(printf "$kind%.0s" {1..20000})iEvv" \
			"$programs/chain.no-cfi" "app$kind"
		start_asleep "./app$kind"
		expect_match ';main;outer;_Z1fI' "$(inspect)"
	done
}

start_stalling_server()
{
	start python3 "$sources/stall.py" 2>requests
	export DEBUGINFOD_URLS=$greeting DEBUGINFOD_CACHE_PATH=$PWD/cache no_proxy=127.0.0.1
	strip -o app "$programs/chain.bfd"
	strip -o constructor.so "$programs/constructor.64.so"
	start_asleep env LD_PRELOAD="$PWD/constructor.so" ./app
}

test_debuginfod_server_that_stalls()
{
	start_stalling_server
	DEBUGINFOD_TIMEOUT=2 inspect --debuginfod >stacks 2>messages
	expect_match 'Waiting for a debuginfod server.*the server stalled for 2 s' "$(<messages)"
	expect_match "$nl"'whole ' "$(<stacks)"
	expect_equal 1 "$(wc -l <requests)"
}

test_debuginfod_is_interrupted()
{
	start_stalling_server
	# The download is abandoned, with its memory.
	ASAN_OPTIONS=detect_leaks=0 DEBUGINFOD_TIMEOUT=1000 \
		"$BUILD_DIR/stacks/inspect" --debuginfod "$pid" >stacks 2>messages &
	eventually test -s requests
	kill -INT $!
	wait $!
	expect_match 'interrupted' "$(<messages)"
	expect_match "$nl"'whole ' "$(<stacks)"
	# The library notes a miss with an empty file, and then would not ask again.
	expect_equal '' "$(find cache -name debuginfo)"
}

run_tests
