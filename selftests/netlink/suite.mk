# SPDX-License-Identifier: GPL-2.0
HOST_TESTS += netlink/spec.sh
FUZZERS += netlink/fuzz_events
