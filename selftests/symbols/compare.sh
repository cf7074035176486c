#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Our frames beside gdb's, and on the newest Go, Python and glibc. It downloads those
# from conda-forge and Debian, and so is run by "make -C selftests names" alone.

# shellcheck source=selftests/stacks/common.sh
. "$(dirname "$0")/../stacks/common.sh"

newest=${BUILD_DIR%/*}/newest
beside_gdb=$SOURCE_DIR/symbols/beside_gdb

need_conda()
{
	command -v micromamba >/dev/null || skip "micromamba is not installed"
	[ -d "$newest/conda" ] ||
		micromamba create -q -y -p "$newest/conda" -c conda-forge go-nocgo python
}

need_glibc()
(
	[ ! -d "$newest/glibc" ] || exit 0
	# shellcheck source=selftests/vm/common.sh
	. "$SOURCE_DIR/vm/common.sh"
	# shellcheck source=selftests/vm/debian.sh
	. "$SOURCE_DIR/vm/debian.sh"
	use_archive deb amd64 sid
	unpack glibc libc6 libc6-dbg
	mkdir -p "$newest"
	mv glibc "$newest"
)

test_cxx_with_lto()
{
	local top=/usr/src/googletest

	[ -d "$top" ] || skip "googletest is not installed"
	g++ -O2 -g -flto -pthread -I"$top"/google{test,mock}{,/include} -o app \
		"$top"/googletest/src/gtest-all.cc "$top"/googlemock/src/gmock{-all,_main}.cc \
		"$top"/googletest/samples/sample{1,1_unittest,6_unittest,8_unittest}.cc
	"$beside_gdb" app
}

test_rust()
{
	"$beside_gdb" "$programs/pantry"
}

test_go()
{
	"$beside_gdb" "$programs/gopher"
}

test_newest_go()
{
	need_conda
	GO=$newest/conda/bin/go ONLY='' "$SOURCE_DIR/symbols/go.sh"
}

test_newest_python()
{
	need_conda
	"$newest/conda/bin/python" --version
	start "$newest/conda/bin/python" -uc 'print("ready")
while True: sorted(str(i) for i in range(1000))'
	inspect --steps 3000 | grep -v '^note' >steps
	expect_equal 3001 "$(grep -c '^whole _start;.*;Py_RunMain;.*_PyEval_EvalFrameDefault' steps)"
}

test_newest_glibc()
{
	local lib=$newest/glibc/usr/lib/x86_64-linux-gnu stacks
	local run=("$lib/ld-linux-x86-64.so.2" --library-path "$lib" "$programs/chain.bfd")

	need_glibc
	"${run[0]}" --version | sed 1q
	start_asleep "${run[@]}"
	stacks=$(inspect --symfs "$newest/glibc")
	expect_match "whole _start;${frames}main;outer;middle;inner;nanosleep;" "$stacks"
	expect_match "whole _*clone3;start_thread;worker;outer;middle;inner;nanosleep;" "$stacks"
	expect_no_match '\+0x|note' "$stacks"
	start "${run[@]}" busy
	expect_equal 4001 "$(inspect --steps 4000 --symfs "$newest/glibc" | grep -c '^whole _start;')"
}

run_tests
