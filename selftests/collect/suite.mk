# SPDX-License-Identifier: GPL-2.0
HOST_TESTS += collect/finder_thread collect/topics
HOST_TESTS += collect/runs collect/causes collect/descriptors collect/libc_waits
collect/runs.extra := collect/stage.c
collect/causes.extra := collect/stage.c
collect/descriptors.extra := collect/stage.c
collect/libc_waits.extra := collect/stage.c
HOST_TESTS += collect/objects
collect/objects.extra := collect/stage.c
