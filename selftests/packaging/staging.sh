#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What is installed under DESTDIR, and what the packages hold.
# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

TOP=${SOURCE_DIR%/*}
VERSION=$(<"$TOP/VERSION")

# Other tests are running the sampctl that is built, so it is not made again.
make_target()
{
	MAKEFLAGS='' make -s -C "$TOP" -o sampctl "$@"
}

test_destdir_and_prefix()
{
	local root="$PWD/a root"

	umask 077
	make_target install-sampctl install-dkms DESTDIR="$root" PREFIX=/opt/s
	expect_equal "sampctl $VERSION" "$("$root/opt/s/bin/sampctl" --version)"
	[ -s "$root/opt/s/share/man/man1/sampctl.1" ]
	[ -s "$root/opt/s/share/bash-completion/completions/sampctl" ]
	diff -r "$TOP/docs" "$root/opt/s/share/doc/stacksampler/docs"
	diff -r -x '*.o' -x '.*' "$TOP/kmod" "$root/usr/src/stacksampler-$VERSION/kmod"
	expect_equal '' "$(find "$root" -mindepth 1 ! -perm -o=r)"
	make_target uninstall DESTDIR="$root" PREFIX=/opt/s
	expect_equal '' "$(find "$root" ! -type d)"
}

test_the_service_is_valid_and_stays_disabled()
{
	local unit="$PWD/a prefix/lib/systemd/system/stacksampler.service"

	make_target install-sampctl PREFIX="$PWD/a prefix"
	# It only warns of a setting that it does not know.
	expect_equal '' "$(systemd-analyze verify --man=no "$unit" 2>&1 | sed -n /stacksampler/p)"
	systemd-analyze verify --man=no "$unit"

	make_target install-sampctl DESTDIR="$PWD/root"
	systemctl -q --root root preset-all
	expect_equal disabled "$(systemctl --root root is-enabled stacksampler || true)"
	systemctl -q --root root enable stacksampler
	[ -L root/etc/systemd/system/multi-user.target.wants/stacksampler.service ]
}

test_packages()
{
	local tool dkms library depends

	make_target deb DEB_DIR="$PWD/out" >/dev/null
	tool=$(echo out/stacksampler_"$VERSION"_*.deb)
	dkms=out/stacksampler-dkms_${VERSION}_all.deb
	dpkg -x "$tool" root
	dpkg -x "$dkms" root
	expect_equal "sampctl $VERSION" "$(root/usr/bin/sampctl --version)"
	grep -qx "PACKAGE_VERSION=\"$VERSION\"" "root/usr/src/stacksampler-$VERSION/dkms.conf"
	grep -q '^ExecStart="/usr/bin/sampctl"' root/usr/lib/systemd/system/stacksampler.service
	depends=$(dpkg -f "$tool" Depends)
	for library in libdebuginfod libdw libncursesw libzstd libzydis; do
		expect_match "$library" "$depends"
	done
	expect_match '^dkms' "$(dpkg -f "$dkms" Depends)"
	expect_equal '' "$(dpkg -c "$tool" | awk '$2 != "root/root"')"
}

run_tests
