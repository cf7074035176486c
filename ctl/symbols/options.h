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
	/* Not an option: there is only one tick, so what counts is the time to get ready. */
	bool one_tick;
	/* From --values: load the DWARF that says where arguments are. */
	bool values;
};

/* Parses --symfs, --vmlinux and --debuginfod into a struct symbol_options. */
extern const struct argp symbol_argp;

#endif
