// SPDX-License-Identifier: GPL-2.0
/* Parses --symfs, --vmlinux and --debuginfod. */
#include "symbols/options.h"

enum {
	OPTION_SYMFS = 0x700,
	OPTION_VMLINUX,
	OPTION_DEBUGINFOD,
};

static const struct argp_option options[] = {
	{ .name = "symfs",
	  .key = OPTION_SYMFS,
	  .arg = "DIR",
	  .doc = "Look for programs, debug files and sources under DIR first" },
	{ .name = "vmlinux",
	  .key = OPTION_VMLINUX,
	  .arg = "FILE",
	  .doc = "Take the kernel's source lines from FILE" },
	{ .name = "debuginfod",
	  .key = OPTION_DEBUGINFOD,
	  .doc = "Fetch missing debug info from the servers in DEBUGINFOD_URLS" },
	{}
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct symbol_options *symbols = state->input;

	switch (key) {
	case OPTION_SYMFS:
		symbols->symfs = arg;
		return 0;
	case OPTION_VMLINUX:
		symbols->vmlinux = arg;
		return 0;
	case OPTION_DEBUGINFOD:
		symbols->debuginfod = true;
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

const struct argp symbol_argp = { .options = options, .parser = parse_option };
