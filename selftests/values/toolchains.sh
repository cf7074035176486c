#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The values of other languages, and of other ways to build C.

# shellcheck source=selftests/values/common.sh
. "$(dirname "$0")/common.sh"

address='0x[0-9a-f]+'

# values_of PROGRAM: sets $text to its snapshot.
values_of()
{
	start_asleep "$programs/$1"
	text=$(sampctl snapshot --values -p "$pid" | grep -v '^ *k ')
}

test_other_builds_beside_gdb()
{
	expect_as_gdb parked.{dwarf4:50,lto:50,split:70,split-O2:5}
	# gdb finds no libraries once it has changed its architecture.
	expect_as_gdb parked.i386:50
}

test_other_builds_while_running()
{
	expect_true_while_running dwarf4 i386 framed
}

test_cxx()
{
	local build

	for build in gcc clang types; do
		values_of "cart.$build"
		expect_match "pack<long>\(first=-2, (rest|#2)=3\)" "$text"
		expect_match "big=-1267650600228229401496703205376\)" "$text"
		expect_match "Cart::Cart\(this=$address, boxed=\{<Item> = \{id = 12\}, size = Large\}, \
guard=\{token = 77\}, sum=@$address <total>, label=\{_M_len = 5, _M_str = $address\}\)" "$text"
	done
}

test_rust()
{
	values_of crates
	expect_match "ship\(count=Some\(5\), none=None, step=To \{x = 1, y = -2\}, speed=Fast, \
pair=\(9, 1.5\), label=\{data_ptr = $address, length = 5\}\)" "$text"
}

test_go()
{
	values_of depot
	expect_match "main.ship\(count=-5, label=\{str = <optimized out>, len = 5\}, \
at=\{x = 3, y = 4\}, urgent=true\)" "$text"
}

# Such a function is not said to take no arguments.
test_lines_without_parameters()
{
	local build

	for build in gcc-g1 clang-g1; do
		values_of "parked.$build"
		expect_match 'u integers +parked.c.*--values found none' "$text"
	done
}

run_tests
