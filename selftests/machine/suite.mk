# SPDX-License-Identifier: GPL-2.0
HOST_TESTS += machine/causes
GUEST_TESTS += machine/members machine/live.sh
SLOW_TESTS += machine/sick.sh
MANY_CPU_TESTS += machine/members
X86_ONLY += machine/sick.sh

machine/members.extra := kmod/faults/audit.c kmod/faults/kernel.c
