// SPDX-License-Identifier: GPL-2.0
/*
 * Holds back the records that belong to a time, and passes the others through.
 *
 * Each clock record opens or extends the window for new triggers, writes what
 * lies in the window, and drops what no future window can reach back to.
 *
 * The window is written as it fills, so that a crash loses nothing of it. It is
 * sealed (its end made final) only once no trigger can extend it, because
 * sealing cuts the waits that cross the end.
 *
 * A recording can be ended at any time. The next begins with the next window, or
 * with the rest of the present one, after a gap from the start of the session.
 */
#include "flight/flight.h"

#include "flight/held_facts.h"
#include "flight/matcher.h"
#include "flight/trigger.h"
#include "util/error.h"

/* About 90 MiB. Past it, windows reach back less far. */
#define MAX_HELD_RUNS 500000

struct flight {
	struct sink sink;
	struct matcher matcher;
	struct trigger trigger;
	struct history_table histories;
	u32 hz;
	struct held_facts *facts;
	GQueue holds;
	GQueue clocks;
	struct record clock; /* The latest. */
	struct window window; /* The latest. */
	bool sealed;
	bool crowded;
	bool recording; /* One has begun, and has not ended. */
	u64 covered; /* Its windows and gaps reach up to this tick. */
	u64 forgotten; /* No window can begin before this tick. */
	bool triggered;
	u64 saved_ticks;
	u64 margin_ticks;
	u64 held_ticks;
};

static u64 ticks_before(u64 tick, u64 count)
{
	return tick > count ? tick - count : 0;
}

static u64 to_ticks(u64 ns, u32 hz)
{
	return (ns * hz + NSEC_PER_SEC - 1) / NSEC_PER_SEC;
}

static void begin(struct flight *flight, const struct session_record *session)
{
	const struct flight_options *options = flight->matcher.options;
	u32 hz = session->hz;

	matcher_begin(&flight->matcher, session);
	flight->histories.skip_sleepers = session->scope != SCOPE_PROCESSES;
	flight->hz = hz;
	flight->trigger.min_ns = options->trigger_ns;
	flight->trigger.min_ticks = to_ticks(options->trigger_ns, hz);
	flight->margin_ticks = to_ticks((options->keep_ns + 1) / 2, hz);
	/* A second more allows for a wait that is reported late. */
	flight->held_ticks =
		flight->margin_ticks + trigger_delay(&flight->trigger) + hz;
}

static struct thread_history *touch(struct flight *flight, u32 number)
{
	return history_table_touch(&flight->histories, number);
}

static void put_run(struct flight *flight, const struct run_record *run)
{
	struct thread_history *history = touch(flight, run->thread);

	history_add(history, run);
	history->watched = matcher_wants(&flight->matcher,
					 &history->process->record,
					 &history->thread, run);
	if (!(run->flags & RUN_OPEN))
		trigger_run_ended(&flight->trigger, history, run);
}

static void put_close(struct flight *flight, const struct close_record *close)
{
	struct thread_history *history = touch(flight, close->thread);
	const struct run_record *run = history_close_run(history, close);

	if (run)
		trigger_run_ended(&flight->trigger, history, run);
}

static void put_fact(struct flight *flight, const struct fact_record *fact)
{
	const struct thread_history *history =
		history_table_find(&flight->histories, fact->thread);

	/* The answer may come after the last trace of its thread is gone. */
	if (history)
		held_facts_add(flight->facts, fact, history->thread.tgid);
}

static void end_history(struct flight *flight, struct thread_history *history,
			u64 end_tick)
{
	struct run_record *run = history_open_run(history);

	if (run) {
		struct close_record close = {
			.count = MAX(ticks_before(end_tick, run->tick),
				     run->count),
		};

		trigger_run_ended(&flight->trigger, history,
				  history_close_run(history, &close));
	}
	history->exited = true;
}

/* Writes the part of each hold from @from to @to, and keeps only the rest. */
static void cut_holds(struct flight *flight, u64 from, u64 to)
{
	for (u32 left = flight->holds.length; left; left--) {
		GList *link = g_queue_pop_head_link(&flight->holds);
		struct hold_record *hold = link->data;
		struct record part = { RECORD_HOLD, .hold = *hold };
		u64 end = hold->tick + hold->count;

		part.hold.tick = MAX(hold->tick, from);
		part.hold.count = ticks_before(MIN(end, to), part.hold.tick);
		if (part.hold.count) {
			sink_put(flight->window.out, &part);
			history_table_want(&flight->histories, hold->holder.tgid);
		}
		hold->tick = MAX(hold->tick, to);
		hold->count = ticks_before(end, hold->tick);
		if (hold->count)
			g_queue_push_tail_link(&flight->holds, link);
		else
			g_list_free_full(link, g_free);
	}
}

static void cut_clocks(struct flight *flight, u64 from, u64 to)
{
	struct record *record;

	while ((record = g_queue_peek_head(&flight->clocks)) &&
	       record->clock.tick <= to) {
		if (record->clock.tick > from)
			sink_put(flight->window.out, record);
		g_free(g_queue_pop_head(&flight->clocks));
	}
}

/* Says that nothing was kept from the last window up to @tick. */
static void put_gap(struct flight *flight, u64 tick)
{
	struct record record = {
		.type = RECORD_GAP,
		.gap = { flight->covered, ticks_before(tick, flight->covered) },
	};

	if (record.gap.count)
		sink_put(flight->window.out, &record);
	flight->covered += record.gap.count;
	flight->recording = true;
}

/* Writes what is known of the window, which for now ends at @to. */
static void save_until(struct flight *flight, u64 to)
{
	struct window *window = &flight->window;
	u64 end = window->to;

	if (to <= window->from)
		return;
	window->to = to;
	put_gap(flight, window->from);
	flight->covered = to;
	cut_holds(flight, window->from, to);
	do {
		history_table_save(&flight->histories);
		held_facts_save(flight->facts, &flight->histories);
	} while (flight->histories.more_wanted);
	window->to = end;
}

/*
 * How far the window can be written, and so where it can be split. A wait that is
 * still open may yet turn out to have ended at the latest clock record's tick.
 */
static u64 settled_end(const struct flight *flight)
{
	return CLAMP(ticks_before(flight->clock.clock.tick, 1),
		     flight->window.from, flight->window.to);
}

static void save(struct flight *flight)
{
	if (flight->sealed || settled_end(flight) == flight->window.from)
		return;
	save_until(flight, settled_end(flight));
	cut_clocks(flight, flight->window.from, flight->window.to);
}

static void seal(struct flight *flight)
{
	struct window *window = &flight->window;

	if (!flight->sealed && window->to > window->from) {
		save_until(flight, window->to);
		history_table_close_window(&flight->histories);
		held_facts_save(flight->facts, &flight->histories);
		cut_clocks(flight, window->from, window->to);
		flight->saved_ticks += window->to - window->from;
	}
	flight->sealed = true;
}

static void open_window(struct flight *flight, u64 tick)
{
	flight->window.from = tick;
	flight->window.to = tick;
	flight->sealed = false;
	history_table_open_window(&flight->histories);
}

static void apply_request(struct flight *flight,
			  const struct save_request *request)
{
	struct window *window = &flight->window;
	u64 from = ticks_before(request->from, flight->margin_ticks);

	from = MAX(from, flight->forgotten);
	if (flight->sealed || from > window->to) {
		seal(flight);
		open_window(flight, MAX(from, window->to));
	}
	window->to =
		MAX(window->to, MAX(request->to, from) + flight->margin_ticks);
	if (!request->history)
		return;
	flight->triggered = true;
	put_gap(flight, window->from);
	history_table_want(&flight->histories, request->history->thread.tgid);
	history_write_trigger(request->history, window, request->from);
}

static void apply_requests(struct flight *flight, u64 now)
{
	struct save_request request;

	for (GList *link = flight->histories.active.head; link; link = link->next)
		trigger_check(&flight->trigger, link->data, now);
	while (trigger_next(&flight->trigger, now, &request))
		apply_request(flight, &request);
}

/* Returns how many runs are left. */
static u64 forget(struct flight *flight, u64 tick)
{
	if (tick > flight->window.to)
		seal(flight);
	if (flight->sealed) {
		flight->forgotten = MAX(flight->forgotten, tick);
		cut_holds(flight, tick, tick);
		cut_clocks(flight, tick, tick);
	}
	held_facts_forget(flight->facts,
			  flight->sealed ? tick : MIN(tick, flight->covered),
			  flight->hz);
	return history_table_forget(&flight->histories, tick, !flight->sealed);
}

static void put_clock(struct flight *flight, const struct record *record)
{
	u64 now = record->clock.tick;

	/* During a pause the tick stands still: keep only the latest record. */
	if (flight->clocks.length && now == flight->clock.clock.tick)
		g_free(g_queue_pop_tail(&flight->clocks));
	g_queue_push_tail(&flight->clocks, g_memdup2(record, sizeof(*record)));
	flight->clock = *record;

	apply_requests(flight, now);
	save(flight);
	if (forget(flight, ticks_before(now, flight->held_ticks)) >
	    MAX_HELD_RUNS) {
		flight->held_ticks -= flight->held_ticks / 8;
		flight->crowded = true;
	}
}

/* Seals the window at @tick, unless it ends earlier. */
static void end_recording(struct flight *flight, u64 tick)
{
	struct window *window = &flight->window;

	window->to = CLAMP(tick, window->from, window->to);
	seal(flight);
	if (!flight->recording)
		return;
	put_gap(flight, flight->clock.clock.tick);
	history_table_end_recording(&flight->histories);
	held_facts_end_recording(flight->facts);
	sink_put(window->out, &flight->clock);
	sink_put(window->out, &(struct record){ .type = RECORD_END });
	flight->recording = false;
	flight->covered = 0;
}

void flight_end_recording(struct flight *flight)
{
	u64 to = flight->window.to;

	end_recording(flight, flight->sealed ? to : settled_end(flight));
	if (flight->window.to < to) {
		open_window(flight, flight->window.to);
		flight->window.to = to;
	}
}

static void finish(struct flight *flight)
{
	u64 now = flight->clock.clock.tick;

	for (GList *link = flight->histories.all.head; link; link = link->next)
		end_history(flight, link->data, now);
	apply_requests(flight, UINT64_MAX);
	end_recording(flight, now);
}

static void flight_put(struct sink *sink, const struct record *record)
{
	struct flight *flight = container_of(sink, struct flight, sink);

	switch (record->type) {
	case RECORD_PROCESS:
		history_table_describe(&flight->histories, &record->process);
		return;
	case RECORD_THREAD:
		history_table_add(&flight->histories, &record->thread);
		return;
	case RECORD_RENAME:
		history_rename(touch(flight, record->rename.thread),
			       &record->rename);
		return;
	case RECORD_EXIT:
		end_history(flight, touch(flight, record->exit.thread),
			    record->exit.end_tick);
		return;
	case RECORD_RUN:
		put_run(flight, &record->run);
		return;
	case RECORD_CLOSE:
		put_close(flight, &record->close);
		return;
	case RECORD_HOLD:
		g_queue_push_tail(&flight->holds,
				  g_memdup2(&record->hold, sizeof(record->hold)));
		return;
	case RECORD_FACT:
		put_fact(flight, &record->fact);
		return;
	case RECORD_CLOCK:
		put_clock(flight, record);
		return;
	case RECORD_SESSION:
		begin(flight, &record->session);
		break;
	case RECORD_END:
		finish(flight);
		return;
	default:
		matcher_add_record(&flight->matcher, record);
	}
	sink_put(flight->window.out, record);
}

struct flight *flight_create(const struct flight_options *options,
			     struct sink *out)
{
	struct flight *flight = g_new0(struct flight, 1);

	flight->sink.put = flight_put;
	matcher_init(&flight->matcher, options);
	history_table_init(&flight->histories, &flight->window);
	flight->facts = held_facts_create();
	flight->clock.type = RECORD_CLOCK;
	flight->window.out = out;
	flight->sealed = true;
	flight->recording = true;
	return flight;
}

void flight_destroy(struct flight *flight)
{
	g_queue_clear_full(&flight->clocks, g_free);
	g_queue_clear_full(&flight->holds, g_free);
	held_facts_destroy(flight->facts);
	trigger_deinit(&flight->trigger);
	history_table_deinit(&flight->histories);
	matcher_deinit(&flight->matcher);
	g_free(flight);
}

struct sink *flight_sink(struct flight *flight)
{
	return &flight->sink;
}

bool flight_is_quiet(const struct flight *flight)
{
	return flight->sealed && !flight->trigger.requests.length;
}

bool flight_can_split(const struct flight *flight)
{
	return !flight->sealed &&
	       settled_end(flight) >= flight->window.from + flight->hz;
}

/*
 * A wait that is older than the session triggers at its start. The window of that
 * must have been sealed, and then as much time held as a window reaches back.
 */
bool flight_is_warm(const struct flight *flight)
{
	return flight->clock.clock.tick > 2 * flight->held_ticks;
}

bool flight_has_process(const struct flight *flight, u32 tgid)
{
	return history_table_is_alive(&flight->histories, tgid);
}

u32 flight_nr_threads(const struct flight *flight)
{
	return flight->histories.last_number;
}

void flight_advise(const struct flight *flight)
{
	u64 ticks = flight->clock.clock.tick;

	if (!flight->triggered)
		warning("no wait set off the flight recorder, so no sample was saved");
	else if (ticks > 8 * flight->margin_ticks &&
		 flight->saved_ticks > ticks - ticks / 10)
		warning("the flight recorder saved nearly everything: narrow it with --thread, --trigger-state, --trigger-function or --trigger-exclude");
	if (flight->crowded)
		warning("--keep needed more than %d runs in memory, so windows begin later than it asks",
			MAX_HELD_RUNS);
}
