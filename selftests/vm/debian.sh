# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Unpacks Debian's packages into the current directory, installing nothing.

# dependencies PACKAGE PATTERN: what PACKAGE depends on directly.
dependencies()
{
	apt-cache depends "$1" | awk -v pattern="$2" \
		'$1 ~ /Depends:$/ && $2 ~ pattern { print $2 }' | grep . ||
		die "Debian has no $1 that needs $2"
}

# mirror_of LABEL: where this machine gets that archive from.
mirror_of()
{
	# shellcheck disable=SC2016 # A field of apt's.
	env -u APT_CONFIG apt-get indextargets --format '$(REPO_URI)' "Label: $1" |
		sed -n 1p | grep . ||
		die "apt knows no $1 archive: run 'apt-get update'"
}

# use_archive TYPE ARCHITECTURE SUITE...: points apt at a package state of its
# own, which is up to date and has nothing installed. TYPE is deb or deb-src.
use_archive()
{
	local keys=/usr/share/keyrings/debian-archive-keyring.gpg
	local type=$1 arch=$2 label uri suite

	mkdir -p apt/lists/partial
	touch apt/status
	for suite in "${@:3}"; do
		label=Debian
		[[ $suite != *-security ]] || label=Debian-Security
		uri=$(mirror_of $label)
		echo "$type [signed-by=$keys] $uri $suite main"
	done >apt/sources.list
	cat >apt/config <<-END
	APT::Architecture "$arch";
	APT::Architectures { "$arch"; "amd64"; };
	APT::Sandbox::User "$(id -un)";
	Acquire::Languages "none";
	Dir::Cache "$PWD/apt";
	Dir::Etc::SourceList "$PWD/apt/sources.list";
	Dir::Etc::SourceParts "/dev/null";
	Dir::State "$PWD/apt";
	Dir::State::status "$PWD/apt/status";
	END
	export APT_CONFIG=$PWD/apt/config
	apt-get -qq update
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

# unpack_system DIR PACKAGE...: after use_archive, with all that they need.
unpack_system()
{
	local packages

	packages=$(apt-get -s --no-install-recommends install "${@:2}" |
		awk '$1 == "Inst" { print $2 }')
	# shellcheck disable=SC2086 # One package a word.
	unpack "$1" $packages
	ln -s mawk "$1/usr/bin/awk"
}

# unpack_linux 6.12|newest DIR [TAR-ARGUMENT...]: the source of that kernel.
unpack_linux()
{
	local package=linux-source-$1

	if [ "$1" = newest ]; then
		use_archive deb amd64 trixie-backports
		package=$(dependencies linux-source '^linux-source-')
	else
		use_archive deb amd64 bookworm bookworm-security
	fi
	unpack source "$package"
	mkdir "$2"
	tar -xf "source/usr/src/$package.tar.xz" --strip-components=1 -C "${@:2}"
	rm -r source
}
