#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Each way to install, on a machine that has no checkout. "run" starts it.
# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

MODULES=/usr/lib/modules/$(uname -r)

# As a stock machine has it: its headers in place, and open to more modules.
make_modules_writable()
{
	mkdir /run/modules.{lower,upper,work}
	mount --bind "$MODULES" /run/modules.lower
	mount -t overlay modules "$MODULES" -o \
		lowerdir=/run/modules.lower,upperdir=/run/modules.upper,workdir=/run/modules.work
	# Every depmod reads all of them, which is slow through 9p.
	rm -r "$MODULES/kernel"
}

add_headers()
{
	ln -sfn "$HEADERS" "$MODULES/build"
	defer rm "$MODULES/build"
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
	add_headers
	dpkg --no-triggers -i "$WORK"/dkms_*.deb "$WORK"/clone/build/deb/*.deb >log 2>&1 ||
		fail "$(cat log /var/lib/dkms/stacksampler/*/build/make.log)"
	expect_match "stacksampler/.*$(uname -r).*: installed" "$(dkms status)"
	sample /usr/bin/sampctl
	dpkg --no-triggers --purge stacksampler stacksampler-dkms >/dev/null
	expect_equal '' "$(dkms status)"
	expect_gone /usr/bin/sampctl
}

cd / || exit
PATH=/usr/local/bin:/usr/bin:/usr/sbin
mount -t tmpfs hidden "${SOURCE_DIR%/*}" || exit
make_modules_writable || exit
run_tests
