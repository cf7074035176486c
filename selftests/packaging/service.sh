#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The shipped unit under a live systemd, which is the init of a PID namespace.

# shellcheck source=selftests/incidents/staging.sh
. "$(dirname "$0")/../incidents/staging.sh"

recording=/var/log/stacksampler/stalls.data

# inside COMMAND...: runs it among systemd's processes.
inside()
{
	nsenter --target "$init" --pid --mount --cgroup "$@"
}

has_init()
{
	init=$(pgrep -P "$pid")
}

# Its only units are the service, and empty ones for those that any service needs.
boot_systemd()
{
	local target

	mkdir units
	sed "s|@BINDIR@|$(dirname "$(command -v sampctl)")|" \
		"$SOURCE_DIR/../packaging/stacksampler.service.in" >units/stacksampler.service
	for target in sysinit basic shutdown; do
		printf '[Unit]\nDefaultDependencies=no\n' >"units/$target.target"
	done
	mkdir generators
	start unshare --fork --pid --mount-proc --cgroup sh -c \
		'umount /sys/fs/cgroup && exec "$@"' sh env container=test \
		SYSTEMD_UNIT_PATH="$PWD/units" SYSTEMD_GENERATOR_PATH="$PWD/generators" \
		/lib/systemd/systemd --unit basic.target --log-target null --show-status=no
	defer remove_inner_cgroups
	await has_init
	await quietly inside systemctl is-active basic.target
}

remove_inner_cgroups()
{
	end_programs
	find "$cgroup" -mindepth 1 -type d -delete
	rm -r /run/systemd
}

# service_has PROPERTY=VALUE
service_has()
{
	[ "$(inside systemctl show --property "${1%=*}" stacksampler)" = "$1" ]
}

has_session()
{
	inside sampctl status | grep -q sampling
}

has_saved_the_stall()
{
	[[ $(COLUMNS=300 sampctl report "$recording" 2>&1) == *'frozen file system'* ]]
}

test_it_saves_a_stall()
{
	enter_cgroups
	ram_disk
	file_system ext4 /dev/ram0
	boot_systemd
	inside systemctl start stacksampler
	eventually has_session

	fsfreeze --freeze /mnt
	inside touch /mnt/file &
	sleep 4
	fsfreeze --unfreeze /mnt
	wait $!
	eventually has_saved_the_stall

	inside systemctl stop stacksampler
	service_has Result=success
	expect_error 1 '' has_session
	expect_equal 700 "$(stat -c %a "${recording%/*}")"
	has_saved_the_stall
}

test_bad_options_end_it_for_good()
{
	enter_cgroups
	boot_systemd
	mkdir units/stacksampler.service.d
	printf '[Service]\nEnvironment=OPTIONS=--no-such-option\n' \
		>units/stacksampler.service.d/options.conf
	inside systemctl daemon-reload
	inside systemctl start stacksampler || true
	# One that is to be restarted is "activating".
	eventually service_has ActiveState=failed
	service_has ExecMainStatus=2
}

run_tests
