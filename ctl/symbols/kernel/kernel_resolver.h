/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPCTL_SYMBOLS_KERNEL_KERNEL_RESOLVER_H
#define SAMPCTL_SYMBOLS_KERNEL_KERNEL_RESOLVER_H

#include "symbols/frame_builder.h"

/* Names the addresses of the running kernel. */
struct kernel;

/* @root is where /proc and /sys are. */
struct kernel *kernel_create(struct namer *namer, const char *root,
			     const char *vmlinux, GError **err);
void kernel_destroy(struct kernel *kernel);

/* In hexadecimal and to be freed, or NULL. */
char *kernel_build_id(const char *root);

u32 kernel_stack(struct kernel *kernel, const u64 *addrs, size_t count,
		 bool exact);
char *kernel_variable(struct kernel *kernel, u64 addr);

#endif
