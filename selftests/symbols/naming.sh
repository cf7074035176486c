#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Names and lines, from wherever debug info is kept, at once or later.

# shellcheck source=selftests/stacks/common.sh
. "$(dirname "$0")/../stacks/common.sh"

chain=$programs/chain.bfd

# place FUNCTION TEXT: how its frame looks, on the line of the source with TEXT.
place()
{
	echo "$1@chain.c:$(line_of "$2" "$chain_source"){$2}"
}

# expect_lines [OPTION...]
expect_lines()
{
	local stacks calls

	calls="$(place outer 'middle(seconds + 2);');$(place middle 'inner(seconds + 1);')"
	calls+=";$(place inner 'nanosleep(&time, NULL);')"
	stacks=$(inspect --lines "$@")
	[[ $stacks = *"$calls"* ]] || fail "expected $calls in: $stacks"
	expect_no_match 'note:.*/app' "$stacks"
}

expect_offsets()
{
	expect_match "whole ${frames}(app\+0x[0-9a-f]+;){3}" "$(inspect "$@")"
}

test_inlined_calls_have_their_own_lines()
{
	local compiler

	for compiler in bfd clang mold 32; do
		start_asleep "$programs/chain.$compiler"
		expect_lines
	done
}

test_dwarf_versions()
{
	local flag

	for flag in -gdwarf-4 -flto -gz=zlib -gz=zlib-gnu -Wl,--compress-debug-sections=zstd; do
		gcc -O2 -g "$flag" -pthread -o "app$flag" "$chain_source"
		start_asleep "./app$flag"
		expect_lines
	done
}

test_dwarf_that_is_decompressed_in_part()
{
	local compiler

	for compiler in gcc 'gcc -gdwarf-4' 'gcc -gdwarf64' 'gcc -flto' 'gcc -m32' clang \
		'gcc -Wl,--compress-debug-sections=zstd'; do
		rm -f app
		$compiler -O2 -g -gz -pthread -o app "$chain_source"
		start_asleep ./app
		expect_lines --few-frames
		finish
	done
}

test_cxx()
{
	start_asleep "$programs/queue"
	expect_match "whole ${frames}shop::serve;shop::Queue<std::[^;]*>::take;${frames}pthread_cond_wait" \
		"$(inspect)"
	expect_no_match '[ ;]_Z' "$(inspect)"
}

test_rust_and_a_semicolon_in_a_name()
{
	start_asleep "$programs/pantry"
	expect_match 'whole .*pantry::main;<\[u8; 4\] as pantry::Rest>::rest;' "$(inspect -o data)"
	expect_match 'pantry::main;<\[u8: 4\] as pantry::Rest>::rest;' "$(sampctl export data)"
}

test_stripped_frames_are_offsets_and_noted_once()
{
	local stacks offset

	# A stripped function must not be named after the exported one before it.
	gcc -O2 -g -pthread -rdynamic -o full "$chain_source"
	split full
	start_asleep ./app
	stacks=$(inspect)
	expect_equal 1 "$(grep -c "^note: $PWD/app (build ID $(build_id app)) is stripped" <<<"$stacks")"
	offset=$(grep -oP ';main;app\+\K0x[0-9a-f]+(?=;app\+)' <<<"$stacks")
	expect_match '^middle' "$(addr2line -fe full "$(printf %x $((offset - 1)))")"
}

test_debuglink()
{
	split "$chain"
	objcopy --add-gnu-debuglink app.dbg app
	start_asleep ./app
	expect_lines
	mkdir .debug
	mv app.dbg .debug
	expect_lines
	objcopy --only-keep-debug "$programs/chain.lld" .debug/app.dbg
	expect_offsets
}

test_debuglink_without_build_id()
{
	gcc -O2 -g -pthread -Wl,--build-id=none -o full "$chain_source"
	split full
	objcopy --add-gnu-debuglink app.dbg app
	start_asleep ./app
	expect_lines
	echo >>app.dbg
	expect_offsets
}

test_symfs()
{
	split "$chain"
	start_asleep ./app
	file_by_build_id app.dbg root/usr/lib/debug
	expect_lines --symfs root
	expect_lines --symfs root/usr/lib/debug
	install -D "$chain" "mirror$PWD/app"
	expect_lines --symfs mirror
	install -D "$programs/chain.lld" other/app
	expect_offsets --symfs other
	expect_error 1 'symfs absent: No such file' inspect --symfs absent
}

test_dwz()
{
	cp "$chain" app
	cp "$programs/chain.fixed" twin
	dwz -m shared.dwz -r app twin
	expect_match gnu_debugaltlink "$(eu-readelf -S app)"
	start_asleep ./app
	expect_lines
}

test_minidebuginfo()
{
	split "$chain"
	objcopy --strip-debug app.dbg mini
	xz mini
	objcopy --add-section .gnu_debugdata=mini.xz app
	rm app.dbg
	start_asleep ./app
	expect_match ';main;outer;inner;' "$(inspect)"
}

test_debuginfod_only_when_asked()
{
	split "$chain"
	install -D app.dbg "served/buildid/$(build_id app)/debuginfo"
	start python3 -u -m http.server --bind 127.0.0.1 --directory served 0 2>requests
	export DEBUGINFOD_URLS DEBUGINFOD_CACHE_PATH=$PWD/cache no_proxy=127.0.0.1
	DEBUGINFOD_URLS=$(grep -oE 'http://127[0-9.:]+' <<<"$greeting")
	start_asleep ./app
	expect_offsets
	expect_equal '' "$(<requests)"
	expect_lines --debuginfod
	DEBUGINFOD_URLS='' expect_error 1 'set DEBUGINFOD_URLS' inspect --debuginfod
}

test_variables()
{
	local linker

	for linker in bfd lld mold fixed; do
		start_asleep "$programs/chain.$linker"
		expect_match 'variable: shared\+0x8$' "$(inspect --variable "${greeting#* }")"
	done
	expect_match 'variable: none' "$(inspect --variable $((${greeting#* } + (1 << 24))))"
}

test_changed_source_is_not_quoted()
{
	cp "$chain_source" .
	gcc -O2 -g -pthread -o app chain.c
	start_asleep ./app
	expect_lines
	touch -d '1 hour' chain.c
	expect_match 'note: source files that changed.*inner@chain.c:[0-9]+;' "$(inspect --lines)"
}

test_source_with_other_line_endings()
{
	sed '1s/^/\xef\xbb\xbf/; s/$/ \r/' "$chain_source" >chain.c
	gcc -O2 -g -pthread -o app chain.c
	start_asleep ./app
	expect_lines
}

test_perf_map()
{
	local map

	start_asleep "$workloads/tricky" generated
	map=/tmp/perf-$pid.map
	defer rm -f "$map"
	expect_match "note: no names .*$map.*whole ${frames}generated;perf-$pid.map\+0x10000006;rest;" \
		"$(inspect -o data)"
	printf '10000000 100 old\n0x10000000 0x6 new name\n10000006 10 next\n' >"$map"
	expect_match "^whole ${frames}generated;new name;rest;" "$(inspect)"
	sampctl symbolize data --symfs /
	expect_match 'generated;new name_\[j\];rest;' "$(sampctl export data.named)"
}

test_python_trampoline_without_a_frame_pointer()
{
	[ "$(uname -m)" = x86_64 ] || skip "only x86-64 has such a trampoline"
	start_asleep "$workloads/tricky" trampoline
	defer rm -f "/tmp/perf-$pid.map"
	echo '10000000 b py::serve:app.py' >"/tmp/perf-$pid.map"
	expect_match "^whole ${frames}main;trampoline;py::serve:app.py;rest;" "$(inspect)"
}

test_perf_map_line_endings()
{
	local map

	start_asleep "$workloads/tricky" generated
	map=/tmp/perf-$pid.map
	defer rm -f "$map"
	printf '10000000 6 first\r\n10000000 6 last' >"$map"
	touch -d '1 hour' "$map"
	expect_match ';generated;first;rest;' "$(inspect)"
	touch -d '1 hour ago' "$map"
	expect_match ';generated;last;rest;' "$(inspect)"
	printf '10000000 6 first\r10000006 6 next\r' >"$map"
	expect_match ';generated;first;rest;' "$(inspect)"
	printf '\xef\xbb\xbf10000000 6 marked\n' >"$map"
	expect_match ';generated;marked;rest;' "$(inspect)"
	echo '10000000,6,first' >"$map"
	expect_match 'note: some generated code has no line' "$(inspect)"
}

test_symbolize_gives_what_debug_info_would_have()
{
	split "$chain"
	file_by_build_id app.dbg symbols
	start_asleep ./app
	inspect -o bare.data >/dev/null
	inspect -o full.data --symfs symbols >/dev/null
	finish
	rm app
	cp bare.data before

	sampctl symbolize bare.data --symfs symbols -o named.data
	cmp before bare.data
	expect_match ';main;outer;middle;inner;' "$(sampctl export named.data)"
	expect_equal "$(sampctl report full.data --view lines --format csv)" \
		"$(sampctl report named.data --view lines --format csv)"
	expect_match 'app \(build ID' "$(sampctl report bare.data | tr -s ' \n' ' ')"
	expect_no_match 'app \(build ID' "$(sampctl report named.data | tr -s ' \n' ' ')"

	sampctl symbolize named.data --symfs symbols -o twice.data
	expect_equal "$(sampctl export named.data)" "$(sampctl export twice.data)"
}

test_symbolize_takes_no_other_build()
{
	split "$chain"
	start_asleep ./app
	inspect -o data >/dev/null
	rm app
	cp "$programs/chain.lld" app
	expect_match ' 0 gained' "$(sampctl symbolize data 2>&1)"
	expect_equal "$(sampctl export data)" "$(sampctl export data.named)"
}

test_symbolize_loses_nothing()
{
	start_asleep "$chain"
	inspect -o data.old >/dev/null
	ln -s data.old link
	expect_error 2 'would replace' sampctl symbolize data.old -o link
	expect_error 2 'would replace' sampctl symbolize data.old -o data
	echo precious >out
	expect_error 1 'absent' sampctl symbolize absent -o out
	expect_error 1 'recording' sampctl symbolize "$chain" -o out
	expect_equal precious "$(<out)"
}

run_tests
