/* SPDX-License-Identifier: GPL-2.0 */
/* Source lines for the kernel and its modules, from their debug info. */
#ifndef SAMPCTL_SYMBOLS_KERNEL_VMLINUX_H
#define SAMPCTL_SYMBOLS_KERNEL_VMLINUX_H

#include "symbols/frame_builder.h"

/*
 * Offsets do not depend on where code was loaded. In the image they count from
 * _stext. In a module, whose sections the kernel scatters, they count from the
 * start of the function.
 */
struct vmlinux;

/*
 * Looks in the usual places unless @path is given. Fails only if @path is not
 * the kernel with @build_id.
 */
struct vmlinux *vmlinux_create(struct frame_builder *builder, const char *path,
			       const char *release, const char *build_id,
			       GError **err);
void vmlinux_destroy(struct vmlinux *vmlinux);

/* Opens and indexes the image's debug info, unless that may need a download. */
void vmlinux_preload(struct vmlinux *vmlinux);

/* The image with debug info in one of the usual places, or NULL. */
struct elf_file *vmlinux_search(const struct search_path *search_path,
				const char *release, const char *build_id);

/*
 * Returns the frames, to be freed, for an offset in the kernel or a module.
 * @function is its name in kallsyms, and all there is without debug info.
 */
struct frames *vmlinux_frames(struct vmlinux *vmlinux, u32 object,
			      const char *function, u64 offset, u32 flags);

#endif
