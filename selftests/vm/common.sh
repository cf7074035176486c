# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the scripts of this directory share.

vm=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
top=${vm%/selftests/vm}
cache=${STACKSAMPLER_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/stacksampler}
PATH=$PATH:/usr/sbin:/sbin

say()
{
	echo "${0##*/}: $*" >&2
}

die()
{
	say "$@"
	exit 125
}

# cached NAME COMMAND...: runs COMMAND in a new directory that becomes
# $cache/NAME, unless that exists. Checkouts share the cache, so an entry is
# made under a lock and appears whole or not at all.
cached()
{
	local entry=$cache/$1

	shift
	[ ! -d "$entry" ] || return 0
	mkdir -p "${entry%/*}"
	(
		flock 9
		[ ! -d "$entry" ] || exit 0
		say "preparing $entry"
		rm -rf "$entry.new"
		mkdir "$entry.new"
		cd "$entry.new" || exit
		"$@" >&2 9>&-
		rm -rf apt
		mv "$entry.new" "$entry"
	) 9>"$entry.lock"
}

# mirror DIR: makes DIR hold a link to each file of the checkout that standard
# input names, so that a build there leaves the checkout alone.
mirror()
{
	mkdir -p "$1"
	find "$1" -xtype l -delete
	xargs -d '\n' realpath -s --relative-to="$top" |
		while read -r file; do
			[ ! -L "$1/$file" ] || continue
			mkdir -p "$(dirname "$1/$file")"
			ln -sf "$top/$file" "$1/$file"
		done
}
