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

#define FORMAT_NAMES "folded, svg, pprof, perf-script, trace, trace-gz or html"

enum {
	OPT_CRITICAL = 0x100,
};

struct export_format {
	const char *name;
	/* An output file with one of these, in either case, selects this format. */
	const char *suffixes[3];
	bool (*write)(const struct export_job *job, GError **err);
	bool binary;
	bool timed; /* It has a place for each sample, but none for its root. */
};

static const struct export_format formats[] = {
	{ "folded", { ".folded", ".txt" }, .write = export_folded },
	{ "svg", { ".svg" }, .write = export_svg },
	{ "pprof", { ".pb.gz", ".pprof" }, export_pprof, .binary = true },
	{ "perf-script", { ".perf" }, export_perf_script, .timed = true },
	{ "trace", { ".json" }, export_trace, .timed = true },
	{ "trace-gz", { ".json.gz" }, export_trace_gz, .binary = true, .timed = true },
	{ "html", { ".html", ".htm" }, .write = export_html },
	{},
};

struct export_options {
	const char *recording;
	const char *output;
	const struct export_format *format;
	bool critical;
	struct filter filter;
};

static const struct export_format *format_named(const char *name, GError **err)
{
	for (const struct export_format *format = formats; format->name;
	     format++) {
		if (!strcmp(format->name, name))
			return format;
	}
	fail_usage(err, "--format takes " FORMAT_NAMES ", not '%s'", name);
	return NULL;
}

/* NULL if the suffix of @path is that of no format. */
static const struct export_format *format_for(const char *path)
{
	g_autofree char *lower = g_ascii_strdown(path, -1);

	for (const struct export_format *format = formats; format->name;
	     format++) {
		for (const char *const *suffix = format->suffixes; *suffix;
		     suffix++) {
			if (g_str_has_suffix(lower, *suffix))
				return format;
		}
	}
	return NULL;
}

static void warn_of_suffix(const char *path)
{
	g_autofree char *name = g_path_get_basename(path);
	const char *suffix = strrchr(name, '.');

	if (suffix && suffix != name)
		warning("no format has the suffix %s, so %s gets folded stacks: --format takes " FORMAT_NAMES,
			suffix, path);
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
	case OPT_CRITICAL:
		opts->critical = true;
		break;
	case ARGP_KEY_ARG:
		if (state->arg_num)
			fail_usage(&err,
				   "export reads one recording: name the output with -o");
		opts->recording = arg;
		break;
	case ARGP_KEY_END:
		opts->format = opts->format ?: format_for(opts->output);
		if (opts->critical && opts->format && opts->format->timed)
			fail_usage(&err,
				   "--critical takes the format folded, svg, pprof or html, not %s",
				   opts->format->name);
		break;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	return option_result(err);
}

static const struct argp_option option_table[] = {
	{ "format", 'f', "FORMAT", 0,
	  FORMAT_NAMES " (default: by the suffix of OUT, else folded)", 0 },
	{ "output", 'o', "OUT", 0, "Write to OUT instead of standard output", 0 },
	{ "critical", OPT_CRITICAL, NULL, 0,
	  "Replace each waiting sample with what its root was doing", 0 },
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
	       "  sampctl export --hide-idle -o wall.svg\n"
	       "  sampctl export --critical --thread 'worker*' -o critical.svg\n"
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

static bool write_export(const struct export_options *opts,
			 struct output *output, GError **err)
{
	const struct export_format *format = opts->format ?: formats;
	struct profile *profile __destroy(profile) = NULL;
	struct selection *sel __destroy(selection) = NULL;

	if (would_replace_recording(opts))
		return fail_usage(err,
				  "%s is the recording: choose another output",
				  opts->output);
	profile = profile_load(opts->recording, err);
	if (!profile || !output_open(output, opts->output, err))
		return false;
	if (format->binary && isatty(fileno(output->file)))
		return fail_usage(err, "%s is not text: name a file with -o",
				  format->name);
	if (!opts->format)
		warn_of_suffix(opts->output);
	sel = selection_create(profile, &opts->filter);
	return format->write(&(struct export_job){ output->file, sel,
						   opts->critical },
			     err) &&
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
	done = write_export(&opts, &output, &err);
	output_deinit(&output);
	filter_deinit(&opts.filter);
	return done ? EXIT_DONE : error_report(err);
}

const struct command export_command = {
	.name = "export",
	.purpose = "Convert a recording to a flame graph, pprof or a timeline",
	.run = run_export,
};
