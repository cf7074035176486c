// SPDX-License-Identifier: GPL-2.0
/* sampctl start: records a session, and then prints its summary. */
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "cmd/command.h"
#include "collect/child.h"
#include "collect/sampler.h"
#include "flight/flight.h"
#include "output/progress.h"
#include "recording/writer.h"
#include "util/detach.h"
#include "util/job.h"
#include "util/parse.h"
#include "views/summary.h"
#include "views/view.h"

#define OPTION_DETACH 0x100

struct start_options {
	struct sampler_options sampler;
	struct flight_options flight;
	const char *output;
	char **command;
	bool detach;
};

struct recorder {
	struct start_options opts;
	struct child child;
	bool child_failed;
	int detach_fd;
	struct writer *writer;
	struct flight *flight;
};

static bool to_stdout(const struct start_options *opts)
{
	return !strcmp(opts->output, "-");
}

static void check_options(struct start_options *opts, GError **err)
{
	if (!opts->sampler.session.nr_tgids == !opts->command)
		fail_usage(err, "give either --tgid N or -- COMMAND");
	else if (to_stdout(opts) && opts->detach)
		fail_usage(err, "--detach needs a file to record to, not -o -");
	else if (to_stdout(opts) && isatty(STDOUT_FILENO))
		fail_usage(err,
			   "a recording is not text: redirect -o -, or name a file");
	if (opts->command && !opts->sampler.children_chosen)
		opts->sampler.session.children = true;
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct start_options *opts = state->input;
	u64 *duration_ns = &opts->sampler.session.duration_ns;
	g_autoptr(GError) err = NULL;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &opts->sampler;
		state->child_inputs[1] = &opts->flight;
		break;
	case 'd':
		if (parse_time("--duration", arg, duration_ns, &err) &&
		    !*duration_ns)
			fail_usage(&err, "--duration must be more than 0");
		break;
	case 'o':
		opts->output = arg;
		break;
	case OPTION_DETACH:
		opts->detach = true;
		break;
	case ARGP_KEY_ARGS:
		opts->command = state->argv + state->next;
		break;
	case ARGP_KEY_END:
		check_options(opts, &err);
		break;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	return option_result(err);
}

static const struct argp start_argp = {
	.options =
		(const struct argp_option[]){
			{ "duration", 'd', "TIME", 0,
			  "Stop after TIME, such as 5, 2.5s, 100ms or 1m", 0 },
			{ "output", 'o', "FILE", 0,
			  "Record to FILE; - is standard output (default: " DEFAULT_RECORDING
			  ")",
			  0 },
			{ "detach", OPTION_DETACH, NULL, 0,
			  "Record in the background, and print the session's ID",
			  0 },
			{},
		},
	.parser = parse_option,
	.args_doc = "--tgid N\n-- COMMAND...",
	.doc = "Sample every thread of a process, and print where the time goes. It ends with the duration, the process, Ctrl-C or 'sampctl stop'. A COMMAND is sampled with its descendants, and gives its exit status.\v"
	       "Examples:\n"
	       "  sampctl start --tgid 4121 -d 10\n"
	       "  sampctl start -F 1000 -o build.data -- make -j8\n"
	       "  sampctl start -p 4121 --detach --trigger-wait 200ms --thread main",
	.children = (const struct argp_child[]){ { &sampler_argp, 0, NULL, 0 },
						 { &flight_argp, 0, NULL, 0 },
						 {} },
};

static const int ending_signals[] = { SIGINT, SIGTERM, SIGHUP, SIGCHLD };
static struct sampler *_Atomic running_sampler;
static atomic_int caught_signal;

static void on_signal(int signal)
{
	struct sampler *sampler = running_sampler;

	if (signal != SIGCHLD || !caught_signal)
		caught_signal = signal;
	if (signal != SIGCHLD)
		jobs_interrupt();
	if (sampler)
		sampler_stop(sampler);
}

/* SIGCHLD is the last of ending_signals: skip it unless we ran the command. */
static void handle_signals(const struct recorder *r, void (*handler)(int))
{
	struct sigaction action = { .sa_handler = handler,
				    .sa_flags = SA_RESTART | SA_NOCLDSTOP };
	struct sigaction hangup;

	sigaction(SIGHUP, NULL, &hangup);
	for (size_t i = 0; i < G_N_ELEMENTS(ending_signals) - !r->child.pid; i++) {
		/* Under nohup the session outlives its terminal. */
		if (ending_signals[i] != SIGHUP || hangup.sa_handler != SIG_IGN)
			sigaction(ending_signals[i], &action, NULL);
	}
}

static bool follow_session(struct recorder *r, struct sampler *sampler,
			   GError **err)
{
	bool progress = !r->opts.detach && !r->opts.command &&
			isatty(STDERR_FILENO);
	bool sound = true;

	while (sound && !sampler_ended(sampler)) {
		const struct session_status *status = sampler_status(sampler);

		sound = sampler_step(sampler, err) &&
			writer_check(r->writer, err);
		if (sound && r->detach_fd >= 0) {
			printf("%u\n", status->id);
			detach_finish(r->detach_fd);
			r->detach_fd = -1;
		}
		if (progress)
			progress_show(&(struct progress){
				.elapsed_ns = status->time_ns - status->start_ns,
				.ticks = status->ticks,
				.threads = status->threads,
				.dropped = status->dropped,
				.bytes = writer_size(r->writer),
				.triggers =
					r->flight ? flight_triggers(r->flight) : 0,
				.paused = status->state ==
					  STACKSAMPLER_SESSION_PAUSED,
			});
	}
	if (progress)
		progress_erase();
	return sound;
}

static bool record(struct recorder *r, GError **err)
{
	struct sink *sink = r->flight ? flight_sink(r->flight) :
					writer_sink(r->writer);
	struct sampler *sampler __destroy(sampler) = NULL;
	bool done = false;

	handle_signals(r, on_signal);
	sampler = sampler_create(&r->opts.sampler, sink, err);
	running_sampler = sampler;
	if (sampler && caught_signal)
		sampler_stop(sampler);
	if (sampler && r->child.pid)
		r->child_failed = !child_release(&r->child, err);
	if (sampler && !r->child_failed)
		done = follow_session(r, sampler, err);
	running_sampler = NULL;
	return done;
}

static bool summarize(struct recorder *r, GError **err)
{
	struct profile *profile __destroy(profile) = NULL;
	struct selection *sel __destroy(selection) = NULL;
	int fd = writer_rewind(r->writer, err);

	if (fd >= 0)
		profile = profile_load_fd(fd, r->opts.output, err);
	if (!profile)
		return false;
	signal(SIGPIPE, SIG_DFL);
	sel = selection_create(profile, NULL);
	summary_print(to_stdout(&r->opts) ? stderr : stdout, sel);
	if (!report_close(err))
		return false;
	if (r->flight)
		flight_advise(r->flight);
	return true;
}

static bool start(struct recorder *r, GError **err)
{
	struct session_request *request = &r->opts.sampler.session;
	bool done;

	if (r->opts.detach) {
		r->detach_fd = detach_begin(err);
		if (r->detach_fd < 0)
			return false;
	}
	if (r->opts.command) {
		if (!child_init(&r->child, r->opts.command, to_stdout(&r->opts),
				err))
			return false;
		request->tgids[request->nr_tgids++] = r->child.pid;
	}
	/* Ignore these only after the fork, or the command would inherit that. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	r->writer = writer_create(r->opts.output, err);
	if (!r->writer)
		return false;
	if (r->opts.flight.trigger_ns)
		r->flight =
			flight_create(&r->opts.flight, writer_sink(r->writer));

	done = record(r, err);
	handle_signals(r, SIG_DFL);
	return done && (r->opts.detach || summarize(r, err));
}

static int run_start(int argc, char **argv)
{
	struct recorder r = { .opts.output = DEFAULT_RECORDING, .detach_fd = -1 };
	g_autoptr(GError) err = NULL;
	int status, command_status;

	argp_parse(&start_argp, argc, argv, ARGP_IN_ORDER, NULL, &r.opts);
	status = start(&r, &err) ? EXIT_DONE : error_report(err);
	g_clear_pointer(&r.flight, flight_destroy);
	g_clear_pointer(&r.writer, writer_destroy);
	if (!r.child.pid)
		return status;

	/* The terminal sends SIGINT to the command too, but not SIGTERM. */
	if (caught_signal == SIGTERM)
		kill(r.child.pid, SIGTERM);
	command_status = child_wait(&r.child);
	return status && !r.child_failed ? status : command_status;
}

const struct command start_command = {
	.name = "start",
	.purpose = "Sample a process or a command, and say where its time goes",
	.run = run_start,
};
