# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Unpacks Debian's packages into the current directory, installing nothing.

# dependencies PACKAGE PATTERN: what PACKAGE depends on directly.
dependencies()
{
	apt-cache depends "$1" | awk -v pattern="$2" \
		'$1 ~ /Depends:$/ && $2 ~ pattern { print $2 }' | grep . ||
		die "apt knows no $1 that needs $2: run 'apt-get update'"
}

# unpack DIR PACKAGE...
unpack()
{
	local dir=$1 deb

	shift
	apt-get -qq -o APT::Sandbox::User="$(id -un)" download "$@"
	# Packages name /lib or /usr/lib, depending on their age.
	mkdir -p "$dir"/usr/{bin,sbin,lib,lib64}
	ln -sft "$dir" usr/{bin,sbin,lib,lib64}
	for deb in *.deb; do
		dpkg-deb --fsys-tarfile "$deb" |
			tar -x --keep-directory-symlink -C "$dir"
		rm "$deb"
	done
}
