# SPDX-License-Identifier: GPL-2.0
HOST_TESTS += doctor/checks
ICOUNT_TESTS += doctor/live.sh
