# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the scripts of this suite share: flights that are renewed, and flights over the machine.

# shellcheck source=selftests/cli/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../cli/common.sh"

# fly COUNT GAP_MS OPTION...: samples "hiccups" as session $id, and lets it go.
fly()
{
	exec {hiccups}< <(exec "$BUILD_DIR/flight/workloads/hiccups" "$1" "$2")
	target=$!
	defer kill -KILL $target
	read -r -u "$hiccups"
	# shellcheck disable=SC2034 # For the tests.
	id=$(sampctl start -p $target --trigger-wait 200ms --keep 400ms --detach \
		--trigger-function hiccup --max-size 1M --max-growth 16K -o data "${@:3}")
	kill -USR1 $target
}

# expect_hiccups COUNT: the files are whole, and together have all of each stall.
expect_hiccups()
{
	local file

	for file in data*; do
		sampctl report "$file" --format json >>summaries
		sampctl report "$file" --view threads --include hiccup --format json >>rows
	done
	expect_equal whole "$(gojq -r .ending summaries | sort -u)"
	expect_equal "$(seq -f hiccup-%g "$1")" \
		"$(gojq -r '.triggers[].name' summaries | sort -uV)"
	expect_equal "$1" "$(gojq -s '[.[].rows[]] | group_by(.tid) |
		map(select(map(.samples) | add >= 28)) | length' rows)"
	(($(gojq .start_time summaries | sort -u | wc -l) >= 3)) ||
		fail "it was not renewed twice"
}

fly_over_all()
{
	sampctl start -a --trigger-wait 500ms --keep 1s --detach -o data "$@" >id
	defer sampctl stop "$(<id)"
}

mount_disk()
{
	modprobe -a loop ext4
	mkdir disk
	mkfs.ext4 -q image 32M >/dev/null
	mount -o loop image disk
	defer umount -l "$PWD/disk"
}

# A process waits uninterruptibly for a second, and the window closes.
stall()
{
	fsfreeze -f disk
	touch disk/file &
	eventually grep -q rwsem /proc/$!/wchan
	sleep 1
	fsfreeze -u disk
	wait $!
	sleep 4
}
