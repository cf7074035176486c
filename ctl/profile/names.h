/* SPDX-License-Identifier: GPL-2.0 */
/* The words for states and waits that every view and export uses. */
#ifndef SAMPCTL_PROFILE_NAMES_H
#define SAMPCTL_PROFILE_NAMES_H

#include "profile/profile.h"
#include "waits/kinds.h"

/* The words of every view and export. Scripts rely on them. */
extern const char *const state_names[NR_STATES];
extern const char *const quality_names[NR_STACK_QUALITIES];
extern const char *const waker_kind_names[NR_WAKER_KINDS];

/* The name of a thread, given as a string, or "[unnamed]" if that is empty. */
const char *thread_label(const struct profile *profile, u32 name);

/*
 * Where a run waits, to be freed: "mutex db_lock", "rwsem (write) mmap_lock",
 * "fsync /var/db/wal", "epoll_wait". Empty if nothing is known.
 */
char *run_subject(const struct profile *profile, const struct run *run);

/* The same with any reason that the kernel has: "read /x (a free tag)". */
char *run_describe(const struct profile *profile, const struct run *run);

/* The kernel function that a blocked run is in, past the scheduler; or "". */
const char *run_kernel_site(const struct profile *profile, const struct run *run);

#endif
