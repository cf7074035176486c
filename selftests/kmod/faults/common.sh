# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the scripts of this suite share.

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../lib/tap.sh"

# launch SUITE/NAME ARGUMENT...: starts that workload as $target.
launch()
{
	mkfifo ready
	exec 8<>ready
	"$BUILD_DIR/${1%/*}/workloads/${1##*/}" "${@:2}" >&8 &
	target=$!
	read -r -t 120 -u 8
	rm ready
}

# sample OPTION...: starts sampctl on $target, as $sampler, and waits until the
# module has its session.
# shellcheck disable=SC2034 # For the tests.
sample()
{
	# A background job would ignore SIGINT.
	env --default-signal=INT sampctl start --tgid "$target" "$@" >summary &
	sampler=$!
	eventually module_in_use
}

module_in_use()
{
	sampctl status | grep -qw "$target"
}

# holds VIEW CONDITION: the jq CONDITION is true of that view of the recording.
holds()
{
	sampctl report --view "$1" --format json >view.json
	gojq -e "$2" view.json >/dev/null ||
		fail "not true: $2, of: $(head -c 2000 view.json)"
}

# The recording has some samples, and each thread accounts for all its ticks.
books_balance()
{
	holds threads '(.rows | map(.samples) | add > 0) and
		all(.rows[]; .samples + .lost == .end_tick - .first_tick)'
}

# unload: removes the module, and loads it again when the test ends.
unload()
{
	rmmod stacksampler
	defer insmod "$STACKSAMPLER_KO"
}
