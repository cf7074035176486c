# SPDX-License-Identifier: GPL-2.0
ICOUNT_TESTS += waits/scenarios waits/causes waits/kernel_locks
