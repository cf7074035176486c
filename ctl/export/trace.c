// SPDX-License-Identifier: GPL-2.0
/*
 * Chrome's trace JSON, for Perfetto. A thread's track has a slice for each wait
 * and each span in another state, with its stacks nested below as a flame
 * chart. An arrow leads from a waker to the thread that it woke.
 */
#include <jansson.h>
#include <stdlib.h>

#include "export/export.h"
#include "export/gzip.h"
#include "export/joined_stack.h"
#include "output/screen.h"
#include "profile/names.h"
#include "profile/timeline.h"

/* A slice takes about 100 bytes, and a tenth of that or less under gzip. */
#define MANY_SLICES 500000
/* The whole text is held in memory, to be compressed in one call. */
#define MAX_GZIP_SLICES 3000000

struct slice {
	const struct frame *frame;
	u64 from_us;
	u64 to_us;
};

/* Consecutive runs that share their state slice. */
struct state_span {
	struct run run; /* The first run, with the total count and last wake. */
	GArray *slices; /* Parents come before their children, as readers need. */
	GArray *open; /* Indexes of @slices: the stack of the latest run. */
};

struct trace {
	FILE *out;
	const struct profile *profile;
	GHashTable *tracks; /* The tids that have been named. */
	GHashTable *processes;
	GHashTable *quoted; /* From the name of a frame to that in JSON. */
	bool *shown; /* By thread. */
	u64 nr_events;
	u64 nr_flows;
};

static u64 start_us(const struct profile *profile, const struct run *run)
{
	return tick_time_ns(profile, run->tick) / NSEC_PER_USEC;
}

/* Not the start of the next tick, which may lie beyond a pause. */
static u64 end_us(const struct profile *profile, const struct run *run)
{
	u64 last = tick_time_ns(profile, run_end(run) - 1);
	u64 next = tick_time_ns(profile, run_end(run));

	return MIN(next, last + NSEC_PER_SEC / profile->session.hz + 1) /
	       NSEC_PER_USEC;
}

/* Consumes @event. */
static void emit(struct trace *trace, const struct thread_ref *track,
		 json_t *event)
{
	json_object_set_new(event, "pid", json_integer(track->tgid));
	json_object_set_new(event, "tid", json_integer(track->tid));
	fputs(trace->nr_events++ ? ",\n" : "\n", trace->out);
	json_dumpf(event, trace->out, JSON_COMPACT);
	json_decref(event);
}

/* Nearly all events are these, so they are printed without building a JSON tree. */
static void emit_frame(struct trace *trace, const struct thread_ref *track,
		       const struct slice *slice)
{
	char *name = g_hash_table_lookup(trace->quoted, slice->frame->name);

	if (!name) {
		json_auto_t *string = json_string(slice->frame->name);

		name = json_dumps(string, JSON_ENCODE_ANY);
		g_hash_table_insert(trace->quoted, (void *)slice->frame->name,
				    name);
	}
	fprintf(trace->out,
		",\n{\"ph\":\"X\",\"cat\":\"%s\",\"name\":%s,\"ts\":%" PRIu64
		",\"dur\":%" PRIu64 ",\"pid\":%u,\"tid\":%u}",
		slice->frame->kernel ? "kernel" : "user", name, slice->from_us,
		slice->to_us - slice->from_us, track->tgid, track->tid);
}

static json_t *slice_event(const char *category, const char *name, u64 from_us,
			   u64 to_us)
{
	return json_pack("{s:s, s:s, s:s, s:I, s:I}", "ph", "X", "cat",
			 category, "name", name, "ts", (json_int_t)from_us,
			 "dur", (json_int_t)(to_us - from_us));
}

static void emit_name(struct trace *trace, const struct thread_ref *track,
		      const char *what)
{
	emit(trace, track,
	     json_pack("{s:s, s:s, s:s, s:i, s:{s:s}}", "ph", "M", "cat",
		       "__metadata", "name", what, "ts", 0, "args", "name",
		       thread_label(trace->profile, track->name)));
}

static void name_track(struct trace *trace, const struct thread_ref *track)
{
	if (g_hash_table_add(trace->processes, GUINT_TO_POINTER(track->tgid)))
		emit_name(trace, track, "process_name");
	if (g_hash_table_add(trace->tracks, GUINT_TO_POINTER(track->tid)))
		emit_name(trace, track, "thread_name");
}

static struct thread_ref thread_track(const struct profile *profile, u32 id)
{
	const struct thread *thread = profile_thread(profile, id);

	return (struct thread_ref){ thread->tid, thread->tgid,
				    thread_name_at(profile, id, UINT64_MAX) };
}

static void emit_flow_end(struct trace *trace, const struct thread_ref *track,
			  const char *phase, u64 us)
{
	emit(trace, track,
	     json_pack("{s:s, s:s, s:s, s:s, s:I, s:I}", "ph", phase, "bp", "e",
		       "cat", "wake", "name", "wake", "id",
		       (json_int_t)trace->nr_flows, "ts", (json_int_t)us));
}

static void emit_arrow(struct trace *trace, const struct thread_ref *woken,
		       const struct run *run)
{
	const struct thread_ref *waker = &run->wake->waker;
	u32 thread = thread_by_tid(trace->profile, waker->tid, run_end(run));
	u64 us = run->wake->time_ns / NSEC_PER_USEC;

	/* An arrow has to start in a slice. */
	if (!trace->shown[thread]) {
		name_track(trace, waker);
		emit(trace, waker, slice_event("wake", "wake-up", us, us + 1));
	}
	trace->nr_flows++;
	emit_flow_end(trace, waker, "s", us);
	emit_flow_end(trace, woken, "f", us);
}

static void add_party(json_t *args, const char *key,
		      const struct profile *profile, const struct thread_ref *who)
{
	json_object_set_new(args, key,
			    json_sprintf("%s/%u", thread_label(profile, who->name),
					 who->tid));
}

static json_t *span_args(const struct profile *profile, const struct run *run)
{
	const struct thread_ref *holder =
		resource_holder_at(profile, run->resource, run->tick);
	json_t *args = json_pack("{ss sI}", "state", state_names[run->state],
				 "samples", (json_int_t)run->count);

	if (holder)
		add_party(args, "held_by", profile, holder);
	if (run->wake && run->wake->kind == WAKER_THREAD)
		add_party(args, "woken_by", profile, &run->wake->waker);
	else if (run->wake && run->wake->kind != WAKER_UNKNOWN)
		json_object_set_new(args, "woken_by",
				    json_string(
					    waker_kind_names[run->wake->kind]));
	return args;
}

static void emit_span(struct trace *trace, const struct state_span *span)
{
	const struct profile *profile = trace->profile;
	const struct run *run = &span->run;
	struct thread_ref track = thread_track(profile, run->thread);
	g_autofree char *wait = run_wait(profile, run);
	g_autofree char *name = g_strconcat(state_names[run->state],
					    *wait ? ": " : "", wait, NULL);
	json_t *event = slice_event("state", name, start_us(profile, run),
				    end_us(profile, run));

	json_object_set_new(event, "args", span_args(profile, run));
	emit(trace, &track, event);
	for (u32 i = 0; i < span->slices->len; i++)
		emit_frame(trace, &track,
			   &g_array_index(span->slices, struct slice, i));
	if (run->wake && run->wake->kind == WAKER_THREAD && run->wake->waker.tid)
		emit_arrow(trace, &track, run);
}

static struct slice *open_slice(const struct state_span *span, u32 depth)
{
	return &g_array_index(span->slices, struct slice,
			      g_array_index(span->open, u32, depth));
}

/* Lengthens the slices of the calls that @run shares, and opens the others. */
static void nest_frames(struct state_span *span, const struct profile *profile,
			const struct run *run)
{
	g_autoptr(GPtrArray) frames = g_ptr_array_new();
	struct joined_stack joined = joined_stack_of(run);
	/* End 1 µs early: speedscope confuses touching slices of one name. */
	struct slice slice = { NULL, start_us(profile, run),
			       end_us(profile, run) - 1 };

	joined_stack_frames(profile, &joined, frames);
	for (u32 depth = 0; depth < frames->len; depth++) {
		slice.frame = frames->pdata[depth];
		if (depth < span->open->len &&
		    open_slice(span, depth)->frame->name == slice.frame->name) {
			open_slice(span, depth)->to_us = slice.to_us;
			continue;
		}
		g_array_set_size(span->open, depth);
		g_array_append_val(span->open, span->slices->len);
		g_array_append_val(span->slices, slice);
	}
	g_array_set_size(span->open, frames->len);
}

static bool continues(const struct profile *profile, const struct run *span,
		      const struct run *run)
{
	if (run->thread != span->thread || run->state != span->state ||
	    run->resource != span->resource ||
	    start_us(profile, run) != end_us(profile, span))
		return false;
	return !state_is_blocked(run->state) || run->flags & RUN_CONTINUED;
}

/* Returns the slices that @span has. A NULL @trace only counts them. */
static u64 finish_span(struct trace *trace, const struct state_span *span)
{
	if (!span->run.count)
		return 0;
	if (trace)
		emit_span(trace, span);
	return 1 + span->slices->len;
}

/* Returns the number of slices, and gives up once that is past @limit. */
static u64 emit_runs(struct trace *trace, const struct selection *sel, u64 limit)
{
	g_autoptr(GArray)
		slices = g_array_new(false, false, sizeof(struct slice));
	g_autoptr(GArray) open = g_array_new(false, false, sizeof(u32));
	struct state_span span = { .slices = slices, .open = open };
	u64 count = 0;

	for_each_run(sel, at) {
		if (continues(sel->profile, &span.run, &at.run)) {
			span.run.count += at.run.count;
		} else {
			count += finish_span(trace, &span);
			span.run = at.run;
			g_array_set_size(slices, 0);
			g_array_set_size(open, 0);
		}
		span.run.wake = run_end(&at.run) == run_end(&at.whole) ?
					at.whole.wake :
					NULL;
		nest_frames(&span, sel->profile, &at.run);
		if (count + slices->len > limit)
			break;
	}
	return count + finish_span(trace, &span);
}

static bool has_more_slices(const struct selection *sel, u64 limit)
{
	return emit_runs(NULL, sel, limit) > limit;
}

static void write_trace(FILE *out, const struct selection *sel)
{
	const struct profile *profile = sel->profile;
	g_autoptr(GHashTable) tracks = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) processes = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable)
		quoted = g_hash_table_new_full(NULL, NULL, NULL, free);
	g_autofree bool *shown = g_new0(bool, profile->threads->len);
	struct trace trace = {
		.out = out,
		.profile = profile,
		.tracks = tracks,
		.processes = processes,
		.quoted = quoted,
		.shown = shown,
	};

	fputs("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[", out);
	/* Main threads first, since a process goes by the name of its first. */
	for (int later = 0; later <= 1; later++) {
		for (u32 id = 1; id < profile->threads->len; id++) {
			struct run_cursor at = selection_thread_runs(sel, id);
			struct thread_ref track = thread_track(profile, id);

			shown[id] = run_cursor_next(&at);
			if (shown[id] && (later || track.tid == track.tgid))
				name_track(&trace, &track);
		}
	}
	emit_runs(&trace, sel, UINT64_MAX);
	fputs("\n]}\n", out);
}

bool export_trace(const struct export_job *job, G_GNUC_UNUSED GError **err)
{
	if (has_more_slices(job->sel, MANY_SLICES))
		warning("this trace has over %s slices, of about 100 bytes each: name it .json.gz, which Perfetto opens too, or narrow it with --user, --thread, --from or --to",
			word_number(MANY_SLICES).text);
	write_trace(job->out, job->sel);
	return true;
}

bool export_trace_gz(const struct export_job *job, GError **err)
{
	g_autoptr(GString) packed = NULL;
	char *text = NULL;
	size_t size = 0;
	FILE *memory;

	if (has_more_slices(job->sel, MAX_GZIP_SLICES))
		return fail(err,
			    "a compressed trace takes %s slices at most: narrow it with --user, --thread, --from or --to",
			    word_number(MAX_GZIP_SLICES).text);
	memory = open_memstream(&text, &size);
	if (memory)
		write_trace(memory, job->sel);
	if (!memory || ferror(memory) || fclose(memory))
		g_error("out of memory");
	packed = gzip_of(text, size);
	free(text);
	fwrite(packed->str, 1, packed->len, job->out);
	return true;
}
