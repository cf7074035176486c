// SPDX-License-Identifier: GPL-2.0
/* sampctl export: writes a recording in the format of another tool. */
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cmd/command.h"
#include "export/export.h"
#include "export/output.h"
#include "util/parse.h"

struct export_format {
	const char *name;
	const char *suffix; /* An output file with it selects this format. */
	bool (*write)(FILE *out, const struct selection *sel, GError **err);
	bool binary;
};

static const struct export_format formats[] = {
	{ "folded", ".folded", export_folded, false },
	{ "pprof", ".pb.gz", export_pprof, true },
	{ "perf-script", ".perf", export_perf_script, false },
	{ "trace", ".json", export_trace, false },
	{ "html", ".html", export_html, false },
	{},
};

struct export_options {
	const char *recording;
	const char *output;
	const struct export_format *format;
	struct filter filter;
};

static const struct export_format *format_named(const char *name, GError **err)
{
	for (const struct export_format *format = formats; format->name;
	     format++) {
		if (!strcmp(format->name, name))
			return format;
	}
	fail_usage(err,
		   "--format takes folded, pprof, perf-script, trace or html, not '%s'",
		   name);
	return NULL;
}

static const struct export_format *format_for(const char *path)
{
	for (const struct export_format *format = formats; format->name;
	     format++) {
		if (g_str_has_suffix(path, format->suffix))
			return format;
	}
	return formats;
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct export_options *opts = state->input;
	g_autoptr(GError) err = NULL;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &opts->filter;
		break;
	case 'f':
		opts->format = format_named(arg, &err);
		break;
	case 'o':
		opts->output = arg;
		break;
	case ARGP_KEY_ARG:
		if (state->arg_num)
			fail_usage(&err,
				   "export reads one recording: name the output with -o");
		opts->recording = arg;
		break;
	case ARGP_KEY_END:
		if (!opts->format)
			opts->format = format_for(opts->output);
		break;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	return option_result(err);
}

static const struct argp_option option_table[] = {
	{ "format", 'f', "FORMAT", 0,
	  "folded, pprof, perf-script, trace or html (default: by the suffix of OUT, else folded)",
	  0 },
	{ "output", 'o', "OUT", 0, "Write to OUT instead of standard output", 0 },
	{},
};

static const struct argp_child children[] = {
	{ &filter_argp, 0, NULL, 0 },
	{},
};

static const struct argp export_argp = {
	.options = option_table,
	.parser = parse_option,
	.args_doc = "[FILE]",
	.doc = "Convert a recording (default: " DEFAULT_RECORDING
	       ") for another viewer.\v"
	       "Examples:\n"
	       "  sampctl export --format html -o stall.html\n"
	       "  sampctl export --format folded --hide-idle | flamegraph.pl > wall.svg\n"
	       "  sampctl export db.data --format pprof -o db.pb.gz\n"
	       "  sampctl export --format trace --from 2s --to 3s -o second.json",
	.children = children,
};

static bool would_replace_recording(const struct export_options *opts)
{
	const char *path = strcmp(opts->recording, "-") ? opts->recording :
							  "/dev/stdin";
	struct stat in, out;

	return !stat(path, &in) && !stat(opts->output, &out) &&
	       S_ISREG(in.st_mode) && in.st_dev == out.st_dev &&
	       in.st_ino == out.st_ino;
}

static bool export(const struct export_options *opts, struct output *output,
		   GError **err)
{
	struct profile *profile __destroy(profile) = NULL;
	struct selection *sel __destroy(selection) = NULL;

	if (would_replace_recording(opts))
		return fail_usage(err,
				  "%s is the recording: choose another output",
				  opts->output);
	profile = profile_load(opts->recording, err);
	if (!profile || !output_open(output, opts->output, err))
		return false;
	if (opts->format->binary && isatty(fileno(output->file)))
		return fail_usage(err, "%s is not text: name a file with -o",
				  opts->format->name);
	sel = selection_create(profile, &opts->filter);
	return opts->format->write(output->file, sel, err) &&
	       output_commit(output, err);
}

static int run_export(int argc, char **argv)
{
	struct export_options opts = { .recording = DEFAULT_RECORDING,
				       .output = "-" };
	g_autoptr(GError) err = NULL;
	struct output output = {};
	bool done;

	argp_parse(&export_argp, argc, argv, 0, NULL, &opts);
	/* Get an error, not a signal, so that the partial file is removed. */
	signal(SIGXFSZ, SIG_IGN);
	done = export(&opts, &output, &err);
	output_deinit(&output);
	filter_deinit(&opts.filter);
	return done ? EXIT_DONE : error_report(err);
}

const struct command export_command = {
	.name = "export",
	.purpose = "Convert a recording to a flame graph, pprof or a timeline",
	.run = run_export,
};
