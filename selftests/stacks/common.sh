# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # The variables are for the tests.
# What the scripts in unwind/ and symbols/ share: starting and inspecting programs.

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib/tap.sh"

programs=$BUILD_DIR/stacks/programs
workloads=$BUILD_DIR/stacks/workloads
chain_source=$SOURCE_DIR/stacks/programs/chain.c
nl=$'\n'
frames='([^;[:cntrl:]]+;)*' # Any number of them.

# start COMMAND...: sets $pid, and $greeting to the first line that it prints.
start()
{
	rm -f greeting.fifo
	mkfifo greeting.fifo
	"$@" >greeting.fifo &
	pid=$!
	read -r greeting <greeting.fifo
}

finish()
{
	kill -KILL "$pid"
	wait "$pid" 2>/dev/null || true
}

is_asleep()
{
	! grep -qE '^State:.[RD]' /proc/"$pid"/task/*/status
}

# are_in_call COUNT NUMBER: that many threads of $pid wait in that system call.
are_in_call()
{
	[ "$(cat "/proc/$pid"/task/*/syscall | grep -c "^$2 ")" = "$1" ]
}

# start_asleep COMMAND...: as start, but returns once all of its threads wait.
start_asleep()
{
	start "$@"
	eventually is_asleep
}

# inspect [OPTION...]: the stacks of $pid, without the module.
inspect()
{
	timeout 120 "$BUILD_DIR/stacks/inspect" "$@" "$pid"
}

expect_no_match()
{
	[[ ! $2 =~ $1 ]] || fail "did not expect /$1/ in: $2"
}

# line_of TEXT FILE: the number of the first line that has it.
line_of()
{
	grep -nFm1 -- "$1" "$2" | cut -d: -f1
}

build_id()
{
	eu-readelf -n "$1" | sed -n 's/.*Build ID: //p'
}

# split PROGRAM: leaves it stripped as ./app, and its debug info in ./app.dbg.
split()
{
	objcopy --only-keep-debug "$1" app.dbg
	strip -o app "$1"
}

# file_by_build_id FILE DIRECTORY
file_by_build_id()
{
	local id

	id=$(build_id "$1")
	install -D "$1" "$2/.build-id/${id:0:2}/${id:2}.debug"
}
