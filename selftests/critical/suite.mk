# SPDX-License-Identifier: GPL-2.0
HOST_TESTS += critical/path critical/view critical/runtimes
