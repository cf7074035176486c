# SPDX-License-Identifier: GPL-2.0
HOST_TESTS += views/counting views/summary views/output
