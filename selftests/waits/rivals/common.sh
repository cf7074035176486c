# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the guest scripts of the finders share.

# shellcheck source=selftests/incidents/staging.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../incidents/staging.sh"

set_up()
{
	values=/dev/null
	enter_cgroups
}

# expect_facts FINDERS PATTERN [PATH]: all the facts about $pid, joined by blanks.
expect_facts()
{
	"$BUILD_DIR/waits/rivals/ask" "$pid" "$1" "${@:3}" >facts &
	# A finder that is stuck cannot be killed, so it is not waited for.
	eventually all_ended $!
	expect_match "^$2\$" "$(<facts)"
}

# Its new address space has no text yet.
is_in_exec()
{
	grep -qE '^[1-9][0-9]* [0-9]+ [0-9]+ 0 ' "/proc/$1/statm"
}

freeze()
{
	fsfreeze --freeze "$1"
	defer fsfreeze --unfreeze "$1"
}

pid_of()
{
	await quietly pgrep -x "$1"
	pid=$(pgrep -x "$1")
}
