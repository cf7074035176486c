/* SPDX-License-Identifier: GPL-2.0 */
/* Changes the guest kernel's settings, and reads its counters. */
#ifndef SELFTESTS_FAULTS_KERNEL_H
#define SELFTESTS_FAULTS_KERNEL_H

#include <sched.h>

#include "util/types.h"

bool write_setting(const char *path, const char *value);
bool set_cpu_online(u32 cpu, bool online);

bool on_preempt_rt(void);

bool load_module(void);

/* The tests' own module, of kmod/warehouse. It stays loaded. */
bool load_warehouse(void);

/* Waits for the closing of a session's socket to take effect. */
bool unload_module(void);

/* How many function call interrupts CPU 1 has had. */
long calls_to_second_cpu(void);

/* A field of /proc/meminfo, such as "Slab:", in KiB. */
long memory_kib(const char *field);

#endif
