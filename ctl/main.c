// SPDX-License-Identifier: GPL-2.0
/* The entry point of sampctl: finds the command in a table, and runs it. */
#include <locale.h>
#include <stdio.h>
#include <string.h>

#include "cmd/command.h"

const char *argp_program_version = "sampctl " STACKSAMPLER_VERSION;

/* clang-format off */
static const struct command *const commands[] = {
	&start_command,
	&snapshot_command,
	&top_command,
	&status_command,
	&stop_command,
	&pause_command,
	&resume_command,
	&report_command,
	&diff_command,
	&export_command,
	&symbolize_command,
	&doctor_command,
	NULL,
};
/* clang-format on */

static int usage(FILE *out, int status)
{
	fputs("Usage: sampctl COMMAND [OPTION...]\n"
	      "Sample the stacks of every thread of a process, running or waiting.\n\n",
	      out);
	for (const struct command *const *c = commands; *c; c++)
		fprintf(out, "  %-10s %s\n", (*c)->name, (*c)->purpose);
	fputs("\nExample:\n"
	      "  sampctl start --tgid 4121 -d 10\n\n"
	      "'sampctl COMMAND --help' gives a command's options and examples.\n",
	      out);
	return status;
}

static int run(const char *name, int argc, char **argv)
{
	g_autofree char *title = g_strconcat("sampctl ", name, NULL);
	g_autoptr(GError) err = NULL;

	for (const struct command *const *c = commands; *c; c++) {
		if (!strcmp((*c)->name, name)) {
			argv[0] = title;
			return (*c)->run(argc, argv);
		}
	}
	fail_usage(&err, "no command '%s': 'sampctl --help' lists them", name);
	return error_report(err);
}

int main(int argc, char **argv)
{
	/* Only the character set: numbers are written the same everywhere. */
	setlocale(LC_CTYPE, "");
	argp_err_exit_status = EXIT_USAGE;

	if (argc < 2)
		return usage(stderr, EXIT_USAGE);
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") ||
	    !strcmp(argv[1], "help"))
		return usage(stdout, EXIT_DONE);
	if (!strcmp(argv[1], "--version") || !strcmp(argv[1], "-V")) {
		puts(argp_program_version);
		return EXIT_DONE;
	}
	return run(argv[1], argc - 1, argv + 1);
}
