# SPDX-License-Identifier: GPL-2.0
HOST_TESTS += analysis/chains analysis/diff analysis/catalogue analysis/verdict
