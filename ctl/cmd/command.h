/* SPDX-License-Identifier: GPL-2.0 */
/* What a subcommand is, and the list of them. */
#ifndef SAMPCTL_CMD_COMMAND_H
#define SAMPCTL_CMD_COMMAND_H

#include <argp.h>

#include "util/error.h"

#define DEFAULT_RECORDING "sampctl.data"

struct command {
	const char *name;
	const char *purpose;
	/* argv[0] is "sampctl NAME". Returns the exit status. */
	int (*run)(int argc, char **argv);
};

extern const struct command start_command;
extern const struct command snapshot_command;
extern const struct command top_command;
extern const struct command status_command;
extern const struct command stop_command;
extern const struct command pause_command;
extern const struct command resume_command;
extern const struct command report_command;
extern const struct command diff_command;
extern const struct command export_command;
extern const struct command symbolize_command;
extern const struct command doctor_command;

#endif
