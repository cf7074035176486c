# SPDX-License-Identifier: GPL-2.0
TOOLS += bench/report_bench
