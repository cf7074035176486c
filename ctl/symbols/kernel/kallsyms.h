/* SPDX-License-Identifier: GPL-2.0 */
/* The running kernel's symbols, from /proc/kallsyms. */
#ifndef SAMPCTL_SYMBOLS_KERNEL_KALLSYMS_H
#define SAMPCTL_SYMBOLS_KERNEL_KALLSYMS_H

#include "util/error.h"
#include "util/types.h"

/*
 * Having the kernel print every symbol costs more than the rest of a snapshot,
 * so the file is read only as far as a lookup needs. The image comes first, in
 * order, and its code before its data.
 */
struct kallsyms;

struct kernel_symbol {
	u64 addr;
	const char *name;
	const char *module; /* NULL in the image. */
	bool is_code;
};

/* Fails if the addresses are hidden. */
struct kallsyms *kallsyms_create(const char *path, GError **err);
void kallsyms_destroy(struct kallsyms *kallsyms);

/* The address of _stext. */
u64 kallsyms_text_start(const struct kallsyms *kallsyms);

/* The last symbol at or before @addr, if that is inside the image. */
const struct kernel_symbol *kallsyms_in_image(struct kallsyms *kallsyms,
					      u64 addr);

/* The same among those of modules, BPF programs and trampolines. */
const struct kernel_symbol *kallsyms_in_modules(struct kallsyms *kallsyms,
						u64 addr);

#endif
