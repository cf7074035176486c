// SPDX-License-Identifier: GPL-2.0
/* sampctl start: records a session, and then prints its summary. */
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "cmd/command.h"
#include "collect/child.h"
#include "output/progress.h"
#include "recorder/recorder.h"
#include "util/detach.h"
#include "util/job.h"
#include "util/parse.h"
#include "views/summary.h"
#include "views/view.h"

enum {
	OPTION_DETACH = 0x100,
	OPTION_VALUES,
};

struct start_options {
	struct recorder_options recorder;
	char **command;
};

struct start {
	struct start_options opts;
	struct child child;
	bool child_failed;
	int detach_fd;
	struct recorder *recorder;
};

static bool to_stdout(const struct recorder_options *opts)
{
	return !strcmp(opts->output, "-");
}

static void check_options(struct recorder_options *opts, bool has_command,
			  GError **err)
{
	if (sampler_has_target(&opts->sampler) == has_command)
		fail_usage(err, "give either -- COMMAND or one of " TARGET_USAGE);
	else if (to_stdout(opts) && opts->detach)
		fail_usage(err, "--detach needs a file to record to, not -o -");
	else if (opts->flight.max_size && output_is_stream(opts->output))
		fail_usage(err,
			   "--max-size needs a file to rotate, and -o %s is not one",
			   opts->output);
	else if (to_stdout(opts) && isatty(STDOUT_FILENO))
		fail_usage(err,
			   "a recording is not text: redirect -o -, or name a file");
	if (has_command && !opts->sampler.children_chosen)
		opts->sampler.session.children = true;
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct start_options *all = state->input;
	struct recorder_options *opts = &all->recorder;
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
	case OPTION_VALUES:
		opts->sampler.symbols.values = true;
		break;
	case ARGP_KEY_ARGS:
		all->command = state->argv + state->next;
		break;
	case ARGP_KEY_END:
		check_options(opts, all->command, &err);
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
			{ "values", OPTION_VALUES, NULL, 0,
			  "Record the arguments of the program's functions too, which may be secrets",
			  0 },
			{},
		},
	.parser = parse_option,
	.args_doc = "--tgid N\n-a | --cgroup PATH | --name PATTERN\n-- COMMAND...",
	.doc = "Sample every thread of a process, a cgroup or the machine, and print where the time goes. It ends with the duration, the process, Ctrl-C or 'sampctl stop'. A COMMAND is sampled with its descendants, and gives its exit status.\v"
	       "Examples:\n"
	       "  sampctl start --tgid 4121 -d 10\n"
	       "  sampctl start -a -d 10\n"
	       "  sampctl start -F 1000 -o build.data -- make -j8\n"
	       "  sampctl start -p 4121 --detach --trigger-wait 200ms --thread main\n"
	       "  sampctl start -a --detach --trigger-wait 2s --max-size 256M",
	.children = (const struct argp_child[]){ { &sampler_argp, 0, NULL, 0 },
						 { &flight_argp, 0, NULL, 0 },
						 {} },
};

static const int ending_signals[] = { SIGINT, SIGTERM, SIGHUP, SIGCHLD };
static struct recorder *_Atomic running_recorder;
static atomic_int caught_signal;

static void on_signal(int signal)
{
	struct recorder *recorder = running_recorder;

	if (signal != SIGCHLD || !caught_signal)
		caught_signal = signal;
	if (signal != SIGCHLD)
		jobs_interrupt();
	if (recorder)
		recorder_stop(recorder);
}

/* SIGCHLD is the last of ending_signals: skip it unless we ran the command. */
static void handle_signals(const struct start *s, void (*handler)(int))
{
	struct sigaction action = { .sa_handler = handler,
				    .sa_flags = SA_RESTART | SA_NOCLDSTOP };
	struct sigaction hangup;

	sigaction(SIGHUP, NULL, &hangup);
	for (size_t i = 0; i < G_N_ELEMENTS(ending_signals) - !s->child.pid; i++) {
		/* Under nohup the session outlives its terminal. */
		if (ending_signals[i] != SIGHUP || hangup.sa_handler != SIG_IGN)
			sigaction(ending_signals[i], &action, NULL);
	}
}

static void show_progress(const struct recorder *recorder)
{
	const struct session_status *status = recorder_status(recorder);
	const struct series *series = recorder_series(recorder);

	progress_show(&(struct progress){
		.elapsed_ns = status->time_ns - status->start_ns,
		.ticks = status->ticks,
		.threads = status->threads,
		.dropped = status->dropped,
		.bytes = writer_size(series_writer(series)),
		.triggers = series_triggers(series),
		.paused = status->state == STACKSAMPLER_SESSION_PAUSED,
	});
}

static bool follow_session(struct start *s, GError **err)
{
	bool progress = !s->opts.recorder.detach && !s->opts.command &&
			isatty(STDERR_FILENO);
	bool sound = true;

	while (sound && !recorder_ended(s->recorder)) {
		sound = recorder_step(s->recorder, err);
		if (sound && s->detach_fd >= 0) {
			printf("%u\n", recorder_id(s->recorder));
			detach_finish(s->detach_fd, recorder_id(s->recorder));
			s->detach_fd = -1;
		}
		if (sound && progress)
			show_progress(s->recorder);
	}
	if (progress)
		progress_erase();
	return sound;
}

static bool record(struct start *s, GError **err)
{
	bool done;

	handle_signals(s, on_signal);
	if (!recorder_start(s->recorder, err))
		return false;
	running_recorder = s->recorder;
	if (caught_signal)
		recorder_stop(s->recorder);
	if (s->child.pid)
		s->child_failed = !child_release(&s->child, err);
	done = !s->child_failed && follow_session(s, err);
	running_recorder = NULL;
	recorder_close(s->recorder, *err);
	return done;
}

static bool summarize(struct start *s, GError **err)
{
	const struct recorder_options *opts = &s->opts.recorder;
	struct profile *profile __destroy(profile) = NULL;
	struct selection *sel __destroy(selection) = NULL;
	int fd = writer_rewind(series_writer(recorder_series(s->recorder)), err);

	if (fd >= 0)
		profile = profile_load_fd(fd, opts->output, err);
	if (!profile)
		return false;
	signal(SIGPIPE, SIG_DFL);
	sel = selection_create(profile, NULL);
	summary_print(to_stdout(opts) ? stderr : stdout, sel);
	return report_close(err);
}

static bool start(struct start *s, GError **err)
{
	struct recorder_options *opts = &s->opts.recorder;
	struct session_request *request = &opts->sampler.session;
	bool done;

	if (opts->detach) {
		s->detach_fd = detach_begin(err);
		if (s->detach_fd < 0)
			return false;
	}
	if (s->opts.command) {
		if (!child_init(&s->child, s->opts.command, to_stdout(opts), err))
			return false;
		request->tgids[request->nr_tgids++] = s->child.pid;
	}
	/* Ignore these only after the fork, or the command would inherit that. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	s->recorder = recorder_create(opts, err);
	if (!s->recorder)
		return false;

	done = record(s, err);
	handle_signals(s, SIG_DFL);
	if (!done || (!opts->detach && !summarize(s, err)))
		return false;
	recorder_advise(s->recorder);
	return true;
}

static int run_start(int argc, char **argv)
{
	struct start s = { .opts.recorder.output = DEFAULT_RECORDING,
			   .detach_fd = -1 };
	g_autoptr(GError) err = NULL;
	int status, command_status;

	argp_parse(&start_argp, argc, argv, ARGP_IN_ORDER, NULL, &s.opts);
	status = start(&s, &err) ? EXIT_DONE : error_report(err);
	g_clear_pointer(&s.recorder, recorder_destroy);
	if (!s.child.pid)
		return status;

	/* The terminal sends SIGINT to the command too, but not SIGTERM. */
	if (caught_signal == SIGTERM)
		kill(s.child.pid, SIGTERM);
	command_status = child_wait(&s.child);
	return status && !s.child_failed ? status : command_status;
}

const struct command start_command = {
	.name = "start",
	.purpose = "Sample a process, a command or the machine, and say where time goes",
	.run = run_start,
};
