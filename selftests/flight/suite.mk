# SPDX-License-Identifier: GPL-2.0
HOST_TESTS += flight/facts flight/windows
ICOUNT_TESTS += flight/live
