#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# sampctl reads, as root, files that the target's owner controls. It must neither
# hang on them nor reveal what that owner cannot read.

# shellcheck source=selftests/stacks/common.sh
. "$(dirname "$0")/../stacks/common.sh"

as_nobody=(setpriv --reuid 65534 --regid 65534 --clear-groups)

need_root()
{
	[ "$(id -u)" = 0 ] || skip "only root can run a target as another user"
}

# A secret that would pass for a source file and for a perf map.
make_secret()
{
	yes '10000000 100 SECRET' | head -200 >"$1" || true
}

# with_each_impostor PATH COMMAND...: runs COMMAND with each bad file at PATH.
with_each_impostor()
{
	local make

	make_secret secret
	for make in mkfifo mkdir 'ln -s /dev/zero' "ln -s $PWD/secret" 'truncate -s 100G'; do
		rm -rf "$1"
		$make "$1"
		"${@:2}"
	done
	rm -f "$1"
}

expect_unharmed()
{
	local stacks

	stacks=$(ASAN_OPTIONS=hard_rss_limit_mb=700 inspect --lines)
	expect_match "(^|$nl)whole " "$stacks"
	expect_no_match SECRET "$stacks"
}

test_in_place_of_a_source_file()
{
	cp "$chain_source" .
	gcc -O2 -g -pthread -o app chain.c
	start_asleep ./app
	with_each_impostor chain.c expect_unharmed
}

test_in_place_of_a_perf_map()
{
	start_asleep "$workloads/tricky" generated
	defer rm -rf "/tmp/perf-$pid.map"
	with_each_impostor "/tmp/perf-$pid.map" expect_unharmed
}

test_in_place_of_a_debug_file()
{
	split "$programs/chain.bfd"
	objcopy --add-gnu-debuglink app.dbg app
	start_asleep ./app
	with_each_impostor app.dbg expect_unharmed
}

# libdw itself would open these two.
test_in_place_of_shared_or_split_dwarf()
{
	cp "$programs/chain.bfd" app
	cp "$programs/chain.fixed" twin
	dwz -m shared.dwz -M "$PWD/shared.dwz" app twin
	start_asleep ./app
	with_each_impostor shared.dwz expect_unharmed

	gcc -O2 -g -gsplit-dwarf -c -o split.o "$chain_source"
	gcc -pthread -o split split.o
	start_asleep ./split
	with_each_impostor split.dwo expect_unharmed
}

test_in_place_of_a_binary_to_symbolize()
{
	split "$programs/chain.bfd"
	start_asleep ./app
	inspect -o data >/dev/null
	with_each_impostor app timeout 120 sampctl symbolize data
	expect_equal "$(sampctl export data)" "$(sampctl export data.named)"
}

test_source_that_the_target_cannot_read()
{
	need_root
	mkdir private
	{ echo "#line 1 \"$PWD/private/file\""; cat "$chain_source"; } >chain.c
	make_secret private/file
	gcc -O2 -g -pthread -o app chain.c
	start_asleep "${as_nobody[@]}" ./app
	expect_match SECRET "$(inspect --lines)"

	chmod 640 private/file
	expect_unharmed
	expect_no_match SECRET "$(setpriv --groups 0 "$BUILD_DIR/stacks/inspect" --lines "$pid")"
	chmod 644 private/file
	chmod 700 private
	expect_unharmed
}

test_perf_map_of_another_user()
{
	need_root
	start_asleep "$workloads/tricky" generated
	defer rm -f "/tmp/perf-$pid.map"
	make_secret "/tmp/perf-$pid.map"
	expect_match SECRET "$(inspect)"
	chown 65534 "/tmp/perf-$pid.map"
	expect_unharmed
}

# inflate_section FILE SECTION: claims 64 GiB for SECTION, and grows FILE to fit.
inflate_section()
{
	local table index

	table=$(od -An -j40 -N8 -tu8 "$1")
	index=$(eu-readelf -S "$1" | sed -n "s/^\[ *\([0-9]*\)\] $2 .*/\1/p")
	printf '\0\0\0\0\x10\0\0\0' |
		dd of="$1" bs=1 seek=$((table + index * 64 + 32)) conv=notrunc status=none
	truncate -s 100G "$1"
}

test_huge_sections()
{
	local section mode

	for section in .symtab .strtab .shstrtab .debug_info .eh_frame .note.ABI-tag; do
		# A large file is mapped or copied, depending on who may write to it.
		for mode in 755 777; do
			install -m "$mode" "$programs/chain.bfd" app
			inflate_section app "$section"
			start_asleep ./app
			ASAN_OPTIONS=hard_rss_limit_mb=700 inspect | grep nanosleep >/dev/null
			rm app
		done
	done
}

test_debug_strings_without_an_end()
{
	local section

	for section in .debug_str .debug_line_str; do
		objcopy --dump-section "$section=strings" "$programs/chain.bfd" app
		truncate -s -1 strings
		objcopy --update-section "$section=strings" app
		start_asleep ./app
		expect_match 'its debug info is damaged.*main;outer;inner;' "$(inspect)"
		finish
	done
}

# The last function's name is in the DIE itself, and runs on to the end of the section.
test_name_in_a_die_without_an_end()
{
	cat >dwarf.s <<-'END'
	.section .debug_abbrev
	.byte 1, 0x11, 1, 0x11, 1, 0x12, 7, 0, 0
	.byte 2, 0x2e, 0, 0x11, 1, 0x12, 7, 3, 8, 0, 0, 0
	.section .debug_info
	.long 2f - 1f
	1: .short 4
	.long .debug_abbrev
	.byte 8, 1
	.quad main, 8
	.byte 2
	.quad main, 8
	.ascii "endless"
	2:
	END
	echo 'int main(void) { return 0; }' >main.c
	gcc -Wa,--noexecstack -o app main.c dwarf.s
	expect_equal 'main@:0' "$(nm app | awk '$3 == "main" { print $1 }' | "$BUILD_DIR/stacks/lookup" "$PWD/app")"
}

run_tests
