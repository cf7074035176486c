# SPDX-License-Identifier: GPL-2.0
TOOLS += stress/soak
stress/soak.extra := kmod/faults/audit.c kmod/faults/kernel.c
