# SPDX-License-Identifier: GPL-2.0
TOOLS += stress/soak
stress/soak.extra := faults/audit.c faults/kernel.c
