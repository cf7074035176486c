# SPDX-License-Identifier: GPL-2.0
WORKLOADS += demo/shop
ICOUNT_TESTS += demo/check.sh
