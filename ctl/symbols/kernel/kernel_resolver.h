/* SPDX-License-Identifier: GPL-2.0 */
/* Names the stacks and variables of the running kernel. */
#ifndef SAMPCTL_SYMBOLS_KERNEL_KERNEL_RESOLVER_H
#define SAMPCTL_SYMBOLS_KERNEL_KERNEL_RESOLVER_H

#include "symbols/frame_builder.h"

struct kernel_resolver;

/* @root is where /proc and /sys are. */
struct kernel_resolver *kernel_resolver_create(struct frame_builder *builder,
					       const char *root,
					       const char *vmlinux, GError **err);
void kernel_resolver_destroy(struct kernel_resolver *kernel);

/* Has the module name addresses, if it can: reading kallsyms costs far more. */
void kernel_resolver_use_module(struct kernel_resolver *kernel);

/* Loads now what the first stack would have to wait for. */
void kernel_resolver_preload(struct kernel_resolver *kernel);

/* In hexadecimal and to be freed, or NULL. */
char *kernel_build_id(const char *root);

u32 kernel_resolver_stack(struct kernel_resolver *kernel, const u64 *addrs,
			  size_t count, bool exact);
char *kernel_resolver_variable(struct kernel_resolver *kernel, u64 addr);

#endif
