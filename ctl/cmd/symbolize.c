// SPDX-License-Identifier: GPL-2.0
/* sampctl symbolize: names the frames of a recording again. */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "cmd/command.h"
#include "recording/reader.h"
#include "recording/writer.h"
#include "symbols/symbolizer.h"
#include "util/parse.h"

#define OUTPUT_SUFFIX ".named"

struct symbolize_options {
	const char *recording;
	const char *output;
	struct symbol_options symbols;
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct symbolize_options *opts = state->input;
	g_autoptr(GError) err = NULL;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &opts->symbols;
		break;
	case 'o':
		opts->output = arg;
		break;
	case ARGP_KEY_ARG:
		if (state->arg_num)
			fail_usage(&err,
				   "symbolize takes one FILE, and the new recording's name after -o");
		else if (!strcmp(arg, "-"))
			fail_usage(&err,
				   "symbolize needs a file: save standard input to one");
		opts->recording = arg;
		break;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	return option_result(err);
}

static const struct argp symbolize_argp = {
	.options =
		(const struct argp_option[]){
			{ .name = "output",
			  .key = 'o',
			  .arg = "OUT",
			  .doc = "The new recording (default: FILE.named)" },
			{} },
	.parser = parse_option,
	.args_doc = "[FILE]",
	.doc = "Write a copy of a recording with the names and lines that this machine has debug info for.\vExamples:\n"
	       "  sampctl symbolize prod.data --symfs ~/release-4.2 -o named.data\n"
	       "  sampctl symbolize --vmlinux ~/linux/vmlinux\n"
	       "  sampctl symbolize prod.data --debuginfod",
	.children = (const struct argp_child[]){ { .argp = &symbol_argp }, {} },
};

static bool same_file(const char *a, const char *b)
{
	struct stat x, y;

	return !stat(a, &x) && !stat(b, &y) && x.st_dev == y.st_dev &&
	       x.st_ino == y.st_ino;
}

/* The writer moves what is at @output to @output.old. */
static bool check_output(const char *recording, const char *output, GError **err)
{
	g_autofree char *old = g_strconcat(output, ".old", NULL);

	if (same_file(recording, output) || same_file(recording, old))
		return fail_usage(err,
				  "-o %s would replace %s: choose another name",
				  output, recording);
	return true;
}

static void drop(struct sink *sink G_GNUC_UNUSED,
		 const struct record *record G_GNUC_UNUSED)
{
}

static bool replay(const struct symbolize_options *opts, struct sink *out,
		   struct symbolizer_totals *totals, GError **err)
{
	struct symbolizer *symbolizer __destroy(symbolizer) =
		symbolizer_create(&opts->symbols, out, err);
	enum ending ending;

	if (!symbolizer ||
	    !recording_read(opts->recording, symbolizer_sink(symbolizer),
			    &ending, err))
		return false;
	*totals = *symbolizer_totals(symbolizer);
	return symbolizer_check(symbolizer, err);
}

static bool symbolize(const struct symbolize_options *opts, GError **err)
{
	struct writer *writer __destroy(writer) = NULL;
	struct sink nowhere = { drop };
	struct symbolizer_totals totals;

	if (!check_output(opts->recording, opts->output, err))
		return false;
	/* Only a replay detects a wrong vmlinux: do one before any output. */
	if (opts->symbols.vmlinux && !replay(opts, &nowhere, &totals, err))
		return false;
	writer = writer_create(opts->output, err);
	if (!writer || !replay(opts, writer_sink(writer), &totals, err) ||
	    !writer_flush(writer, err))
		return false;
	fprintf(stderr,
		"Wrote %s: of %u frames, %u gained a name or a line, and %u still have no name.\n",
		opts->output, totals.frames, totals.improved, totals.unnamed);
	return true;
}

static int run_symbolize(int argc, char **argv)
{
	struct symbolize_options opts = { .recording = DEFAULT_RECORDING };
	g_autofree char *output = NULL;
	g_autoptr(GError) err = NULL;

	argp_parse(&symbolize_argp, argc, argv, 0, NULL, &opts);
	output = g_strconcat(opts.recording, OUTPUT_SUFFIX, NULL);
	opts.output = opts.output ?: output;
	signal(SIGXFSZ, SIG_IGN);
	return symbolize(&opts, &err) ? EXIT_DONE : error_report(err);
}

const struct command symbolize_command = {
	.name = "symbolize",
	.purpose = "Add names and lines to a recording made without debug info",
	.run = run_symbolize,
};
