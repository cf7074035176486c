# SPDX-License-Identifier: GPL-2.0
GUEST_TESTS += maps/sources
MANY_CPU_TESTS += maps/sources
maps/sources.extra := kmod/faults/kernel.c
