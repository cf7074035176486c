/* SPDX-License-Identifier: GPL-2.0 */
/* The facts about this machine that decide whether sampling works. */
#ifndef SAMPCTL_DOCTOR_MACHINE_H
#define SAMPCTL_DOCTOR_MACHINE_H

#include "util/types.h"

/* In both structs, a text is NULL if there is none. */

struct module_file {
	const char *path;
	bool installed; /* modprobe finds it. */
	const char *version;
	const char *release; /* Of the kernel that it was built for. */
	const char *signer;
};

struct machine {
	const char *release;
	const char *arch;
	bool has_headers;
	bool has_perf_events;

	u64 capabilities; /* The effective ones. */
	bool in_user_namespace;
	const char *lockdown;
	bool enforces_signatures;
	bool modules_disabled;

	const char *loaded_version;
	const char *refusal; /* Why the module did not answer. */
	u32 nr_sessions;
	struct module_file file;

	const char *kallsyms_trouble;
	bool has_kernel_lines;
	bool has_libc_lines;
};

/*
 * Like any use of the module, this makes the kernel load it if it is installed.
 */
void machine_examine(struct machine *machine);

#endif
