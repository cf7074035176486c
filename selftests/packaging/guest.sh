#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Each way to install, on a machine that has no checkout. "run" starts it.
# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

MODULES=/usr/lib/modules/$(uname -r)

# Without the kernel's own modules, as each depmod would read them all.
make_modules_writable()
{
	cp "$MODULES"/modules.{builtin,builtin.modinfo,order} "$TMPDIR" &&
		mount -t tmpfs -o mode=755 modules "$MODULES" &&
		mv "$TMPDIR"/modules.* "$MODULES"
}

prepare_for_dkms()
{
	local tarballs=/usr/share/stacksampler-dkms

	ln -sfn "$HEADERS" "$MODULES/build"
	defer rm "$MODULES/build"
	[ ! -e "$WORK/built.tar.gz" ] || install -D "$WORK/built.tar.gz" \
		"$tarballs/stacksampler-$(<"$WORK/clone/VERSION").dkms.tar.gz"
	# dpkg would read the file list of each of the host's packages.
	cp /var/lib/dpkg/status .
	mount -t tmpfs -o mode=755 database /var/lib/dpkg
	mv status /var/lib/dpkg
	mkdir /var/lib/dpkg/{alternatives,info,triggers,updates}
	echo 1 >/var/lib/dpkg/info/format
}

# The main job, with no insmod or modprobe before it.
sample()
{
	[ ! -e /sys/module/stacksampler ]
	expect_equal "$1" "$(command -v sampctl)"
	sleep 1000 &
	eventually grep -q nanosleep /proc/$!/wchan
	sampctl start --tgid $! --duration 1 >summary
	expect_match 'sleep \(tgid [0-9]+\) .* 100 samples, 0 lost' "$(<summary)"
	expect_match '__libc_start_main;.*nanosleep;.*do_nanosleep_\[k\]' \
		"$(sampctl export --format folded)"
	expect_match 'Ready to sample' "$(sampctl doctor)"
	eventually rmmod stacksampler
}

expect_gone()
{
	[ ! -e "$1" ]
	expect_error 1 'not found' modinfo stacksampler
	expect_equal '' "$(find /usr/src -maxdepth 1 -name 'stacksampler*')"
}

test_from_a_clone()
{
	make -s -C "$WORK/clone" install
	sample /usr/local/bin/sampctl
	expect_match '^/usr/local/' "$(man -w sampctl)"
	make -s -C "$WORK/clone" uninstall
	expect_gone /usr/local/bin/sampctl
}

test_from_packages()
{
	prepare_for_dkms
	dpkg --no-triggers -i "$WORK"/dkms_*.deb "$WORK"/clone/build/deb/*.deb >log 2>&1 ||
		fail "$(tail log /var/lib/dkms/stacksampler/*/build/make.log)"
	expect_match "stacksampler/.*$(uname -r | tr + .).*: installed" "$(dkms status)"
	sample /usr/bin/sampctl
	dpkg --no-triggers --purge stacksampler stacksampler-dkms >log 2>&1 ||
		fail "$(tail log)"
	expect_equal '' "$(dkms status)"
	expect_gone /usr/bin/sampctl
}

cd / || exit
PATH=/usr/local/bin:/usr/bin:/usr/sbin
mount -t tmpfs hidden "${SOURCE_DIR%/*}" || exit
make_modules_writable || exit
run_tests
