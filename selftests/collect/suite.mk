# SPDX-License-Identifier: GPL-2.0
HOST_TESTS += collect/runs collect/causes
collect/runs.extra := collect/stage.c
collect/causes.extra := collect/stage.c
