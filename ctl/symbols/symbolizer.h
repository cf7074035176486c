/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Copies a recording, and names the frames that lack names from this machine's
 * files of the same builds.
 */
#ifndef SAMPCTL_SYMBOLS_SYMBOLIZER_H
#define SAMPCTL_SYMBOLS_SYMBOLIZER_H

#include "recording/record.h"
#include "symbols/options.h"
#include "util/error.h"

struct symbolizer;

struct symbolizer_totals {
	u32 frames;
	u32 improved; /* Got a name, or a line. */
	u32 unnamed; /* Still without a name. */
};

struct symbolizer *symbolizer_create(const struct symbol_options *options,
				     struct sink *out, GError **err);
void symbolizer_destroy(struct symbolizer *symbolizer);
DEFINE_DESTROY(symbolizer)

struct sink *symbolizer_sink(struct symbolizer *symbolizer);

/* Fails if --vmlinux was not the kernel of the recording. */
bool symbolizer_check(const struct symbolizer *symbolizer, GError **err);

const struct symbolizer_totals *
symbolizer_totals(const struct symbolizer *symbolizer);

#endif
