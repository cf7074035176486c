#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# sampctl, or its output, fails in the middle of a session.

# shellcheck source=selftests/kmod/faults/common.sh
. "$(dirname "$0")/common.sh"

has_samples()
{
	sampctl report --format json 2>/dev/null | gojq -e '.samples > 0' >/dev/null
}

has_failed()
{
	[[ $(sampctl status) == *"session $1 failed"* ]]
}

switches()
{
	awk '/^voluntary_ctxt/ { sum += $2 } END { print sum }' \
		"/proc/$target"/task/*/status
}

test_stopped_reader_counts_its_losses()
{
	local before

	launch kmod/sampling/cycle 2 asleep 2000 busy 100
	sample -F 500 --stack-size 16384 --buffer-size 65536
	kill -STOP "$sampler"
	sleep 5
	# By now the buffer is full, which must not hold the target up.
	before=$(switches)
	sleep 5
	[ "$(switches)" -gt $((before + 10)) ] || fail "the target stood still"
	kill -CONT "$sampler"
	kill -TERM "$sampler"
	wait "$sampler"

	books_balance
	holds summary '.lost > 0 and .dropped_captures > 0 and .ticks >= 5000'
	expect_match '[1-9][0-9,]* lost' "$(<summary)"
}

test_killed_reader_leaves_a_recording_and_frees_the_module()
{
	launch kmod/sampling/cycle 2 asleep 2000 busy 100
	sample -F 100
	eventually has_samples
	kill -KILL "$sampler"
	wait "$sampler" || true

	holds summary '.ending == "cut" and .samples > 0'
	eventually rmmod stacksampler
	defer insmod "$STACKSAMPLER_KO"
	kill -0 "$target"
}

test_full_disk()
{
	mkdir disk
	mount -t tmpfs -o size=1m disk disk
	defer umount "$PWD/disk"
	ln -s disk/recording sampctl.data
	launch kmod/faults/storm 1
	sample -o disk/recording 2>errors
	eventually has_samples
	cat /dev/zero >disk/filler || true

	wait "$sampler" && fail "sampctl claims success"
	expect_match 'disk/recording.*No space left on device' "$(<errors)"
	holds summary '.ending == "cut" and .samples > 0'
}

# Here write() succeeds, and only writeback meets the error.
test_failing_disk()
{
	local id

	# Periodic writeback could meet the error before a session has started.
	defer sysctl -q "vm.dirty_writeback_centisecs=$(sysctl -n vm.dirty_writeback_centisecs)"
	sysctl -q vm.dirty_writeback_centisecs=360000
	modprobe -a loop ext4
	mkdir store disk
	mount -t tmpfs -o size=8m store store
	defer umount -l "$PWD/store"
	truncate -s 64M store/image
	mkfs.ext4 -q -O ^has_journal -b 4096 store/image
	mount -o loop,errors=continue store/image disk
	defer umount -l "$PWD/disk"
	launch kmod/sampling/cycle 2 asleep 2000 busy 100
	# The image is sparse, so the device now fails each write to a new block.
	cat /dev/zero >store/filler 2>/dev/null || true

	id=$(sampctl start --tgid "$target" --detach -o disk/first)
	expect_error 1 "session $id failed: cannot write.* disk/first" sampctl stop

	id=$(sampctl start --tgid "$target" --detach -o disk/second)
	sync disk/second 2>/dev/null && fail "the disk works"
	eventually has_failed "$id"
	expect_error 1 "session $id failed: cannot write.* disk/second" sampctl stop
}

test_closed_pipe()
{
	launch kmod/faults/storm 1
	mkfifo pipe
	cat pipe >sampctl.data &
	sampctl start --tgid "$target" -o - >pipe 2>errors &
	sampler=$!
	eventually has_samples
	kill %cat

	wait "$sampler" && fail "sampctl claims success"
	expect_match 'Broken pipe' "$(<errors)"
	holds summary '.ending == "cut" and .samples > 0'
}

run_tests
