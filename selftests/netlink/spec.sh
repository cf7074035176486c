#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The YNL spec says what the uapi header says.

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

spec=$SOURCE_DIR/../docs/stacksampler.yaml
header=$SOURCE_DIR/../include/uapi/linux/stacksampler.h
linux=$("$SOURCE_DIR"/vm/linux-tools)

# Has the kernel's generator validate the spec, and write a header from it.
generate()
{
	# It looks for the top of a kernel tree, and for the schema above the spec.
	mkdir specs
	touch MAINTAINERS
	cp "$linux/Documentation/netlink/genetlink.yaml" .
	# It takes only the kernel's own licence for specs.
	sed '1s/:.*/: ((GPL-2.0 WITH Linux-syscall-note) OR BSD-3-Clause)/' "$spec" >specs/spec.yaml
	/usr/bin/python3 -B "$linux/tools/net/ynl/ynl-gen-c.py" --mode uapi --header \
		--spec "$PWD/specs/spec.yaml" -o generated.h
}

# constants HEADER: each name with the value that a compiler gives it.
constants()
{
	{
		echo 'int main(void) {'
		grep -ow 'STACKSAMPLER_[A-Z0-9_]*' "$1" | sort -u |
			grep -vE '_FAMILY_NAME$|_CMD_MAX$' |
			sed 's/.*/printf("& %ld\\n", (long)&);/'
		echo '}'
	} | gcc -include stdio.h -include "$1" -x c -o constants -
	./constants
}

test_names_and_values()
{
	generate
	constants "$PWD/generated.h" >from_spec
	constants "$header" >from_header
	expect_match 'STACKSAMPLER_CMD_DRAIN 6' "$(<from_header)"
	diff from_spec from_header
}

# The header gives an attribute's type in a comment after it, or above it.
test_attribute_types()
{
	awk '/^\t(STACKSAMPLER_A_.*)?\/\* / { type = $0; sub(/.*\/\* /, "", type); sub(/[ ,:].*/, "", type) }
	     /^\tSTACKSAMPLER_A_/ && !/_(PAD|MAX) / { sub(/,/, "", $1); print $1, type ~ /\[/ ? "binary" : type }' \
		"$header" | sort >from_header
	awk '/^  - name: / { set = $3 == "stacksampler" ? "" : $3 "_" }
	     /^      - \{name: / && !/type: pad/ { gsub(/[,}]/, ""); gsub(/-/, "_", $3); print toupper("stacksampler_a_" set $3), $5 }' \
		"$spec" | sort >from_spec
	expect_match 'STACKSAMPLER_A_HZ u32' "$(<from_header)"
	diff from_spec from_header
}

run_tests
