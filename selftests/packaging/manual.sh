#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The help, the man page and the completion agree with what sampctl accepts.
# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

export LC_ALL=C
PACKAGING=$SOURCE_DIR/../packaging

commands()
{
	sed -n 's/^\t\.name = "\(.*\)",$/\1/p' "$SOURCE_DIR"/../ctl/cmd/*.c | sort
}

long_options()
{
	grep -oE -- '--[a-z][a-z-]*' | sort -u
}

# choices WORD...: what sampctl lists when it refuses a value.
choices()
{
	{ sampctl "$@" 2>&1 || true; } | sed 's/.* takes //; s/, not .*//; s/,\| or / /g' |
		xargs -n1 | sort | paste -sd' '
}

# offered WORD...: the completions of the last word.
offered()
{
	local COMP_WORDS=(sampctl "$@") COMP_CWORD=$# COMPREPLY

	_sampctl
	printf '%s\n' "${COMPREPLY[@]}" | sort | paste -sd' '
}

test_version()
{
	expect_equal "sampctl $(<"$SOURCE_DIR/../VERSION")" "$(sampctl --version)"
}

test_each_command_has_help_with_examples()
{
	local command

	for command in $(commands); do
		expect_match "  $command +[A-Z]" "$(sampctl --help)"
		sampctl "$command" --help >help
		expect_match $'Examples?:\n +(sudo )?'"sampctl $command" "$(<help)"
		sampctl "$command" --usage | long_options >known
		grep "sampctl $command " help | sed 's/ -- .*\||.*//' |
			{ long_options || true; } >used
		expect_equal '' "$(comm -13 known used)"
	done
}

test_the_man_page_has_each_command_and_option()
{
	local command

	MANWIDTH=80 man --warnings -l "$PACKAGING/sampctl.1" >page 2>warnings
	expect_equal '' "$(<warnings)"
	for command in $(commands); do
		grep -qx "   $command" page || fail "no section for $command"
		sampctl "$command" --usage >>usage
	done
	diff <(long_options <usage) <(long_options <page)
}

test_completion()
{
	# shellcheck source=packaging/sampctl.bash
	. "$PACKAGING/sampctl.bash"
	expect_equal "--help --version $(commands | paste -sd' ')" "$(offered '')"
	expect_equal '--main-thread --match' "$(offered report --ma)"
	expect_equal "$(choices report --view x)" "$(offered report --view '')"
	expect_equal "$(choices diff --view x)" "$(offered diff --view '')"
	expect_equal "$(choices report --format x)" "$(offered report -f '')"
	expect_equal "$(choices export --format x)" "$(offered export --format =)"
	expect_equal "$(choices report --state x)" "$(offered report --state '')"
	expect_equal "$(choices start --trigger-state x)" "$(offered start --trigger-state '')"
	expect_equal pprof "$(offered export --format = pp)"
	expect_match " $$ " " $(offered top --tgid $$) "
	expect_equal '' "$(offered start -- ls --t)"
}

run_tests
