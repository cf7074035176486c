/* SPDX-License-Identifier: GPL-2.0 */
/* The command-line options that say where to find symbols. */
#ifndef SAMPCTL_SYMBOLS_OPTIONS_H
#define SAMPCTL_SYMBOLS_OPTIONS_H

#include <argp.h>
#include <stdbool.h>

struct symbol_options {
	const char *symfs;
	const char *vmlinux;
	bool debuginfod;
	/* Not an option: so little will be named that DWARF is best loaded in part. */
	bool few_frames;
	/* From --values: load the DWARF that says where arguments are. */
	bool values;
};

/* Parses --symfs, --vmlinux and --debuginfod into a struct symbol_options. */
extern const struct argp symbol_argp;

#endif
