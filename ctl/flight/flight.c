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
	GHashTable *histories; /* By the collector's number. */
	u32 nr_threads;
	u32 hz;
	struct held_facts *facts;
	GQueue holds;
	GQueue clocks;
	struct record clock; /* The latest. */
	struct window window; /* The latest. */
	bool sealed;
	bool crowded;
	u64 forgotten; /* No window can begin before this tick. */
	u64 nr_triggers;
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

static void begin(struct flight *flight, u32 hz)
{
	const struct flight_options *options = flight->matcher.options;

	flight->hz = hz;
	flight->trigger.min_ns = options->trigger_ns;
	flight->trigger.min_ticks = to_ticks(options->trigger_ns, hz);
	flight->margin_ticks = to_ticks((options->keep_ns + 1) / 2, hz);
	/* A second more allows for a wait that is reported late. */
	flight->held_ticks =
		flight->margin_ticks + trigger_delay(&flight->trigger) + hz;
}

static struct thread_history *find_history(const struct flight *flight, u32 number)
{
	return g_hash_table_lookup(flight->histories, GUINT_TO_POINTER(number));
}

static void put_run(struct flight *flight, const struct run_record *run)
{
	struct thread_history *history = find_history(flight, run->thread);

	history_add(history, run);
	history->watched = matcher_wants(&flight->matcher, &history->thread, run);
	if (!(run->flags & RUN_OPEN))
		trigger_run_ended(&flight->trigger, history, run);
}

static void put_close(struct flight *flight, const struct close_record *close)
{
	struct thread_history *history = find_history(flight, close->thread);
	const struct run_record *run = history_close_run(history, close);

	if (run)
		trigger_run_ended(&flight->trigger, history, run);
}

static void put_fact(struct flight *flight, const struct fact_record *fact)
{
	const struct thread_history *history = find_history(flight, fact->thread);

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
		if (part.hold.count)
			sink_put(flight->window.out, &part);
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

static void save(struct flight *flight, bool seal)
{
	struct window *window = &flight->window;
	struct thread_history *history;
	GHashTableIter iter;

	if (flight->sealed)
		return;
	g_hash_table_iter_init(&iter, flight->histories);
	while (g_hash_table_iter_next(&iter, NULL, (void **)&history)) {
		if (seal)
			history_close_window(history, window);
		else
			history_save(history, window);
	}
	held_facts_save(flight->facts, flight->histories, window);
	cut_holds(flight, window->from, window->to);
	cut_clocks(flight, window->from, window->to);
	if (seal)
		flight->saved_ticks += window->to - window->from;
	flight->sealed = seal;
}

/* Ends the window, and says that nothing was kept from there up to @tick. */
static void skip_to(struct flight *flight, u64 tick)
{
	struct window *window = &flight->window;
	struct record record = {
		.type = RECORD_GAP,
		.gap = { window->to, tick - window->to },
	};

	save(flight, true);
	if (record.gap.count)
		sink_put(window->out, &record);
	window->from = tick;
	window->to = tick;
}

static void apply_request(struct flight *flight,
			  const struct save_request *request)
{
	struct window *window = &flight->window;
	u64 from = ticks_before(request->from, flight->margin_ticks);
	struct record record = { RECORD_TRIGGER, .trigger.tick = request->from };

	from = MAX(from, flight->forgotten);
	if (flight->sealed || from > window->to)
		skip_to(flight, MAX(from, window->to));
	window->to =
		MAX(window->to, MAX(request->to, from) + flight->margin_ticks);
	flight->sealed = false;
	if (!request->history)
		return;
	flight->nr_triggers++;
	record.trigger.thread = history_number(request->history, window);
	sink_put(window->out, &record);
}

static void apply_requests(struct flight *flight, u64 now)
{
	struct save_request request;
	struct thread_history *history;
	GHashTableIter iter;

	g_hash_table_iter_init(&iter, flight->histories);
	while (g_hash_table_iter_next(&iter, NULL, (void **)&history))
		trigger_check(&flight->trigger, history, now);
	while (trigger_next(&flight->trigger, now, &request))
		apply_request(flight, &request);
}

/* Returns how many runs are left. */
static u64 forget(struct flight *flight, u64 tick)
{
	struct thread_history *history;
	GHashTableIter iter;
	u64 held = 0;

	if (tick > flight->window.to)
		save(flight, true);
	if (flight->sealed) {
		flight->forgotten = MAX(flight->forgotten, tick);
		held_facts_forget(flight->facts, tick, flight->hz);
		cut_holds(flight, tick, tick);
		cut_clocks(flight, tick, tick);
	}
	g_hash_table_iter_init(&iter, flight->histories);
	while (g_hash_table_iter_next(&iter, NULL, (void **)&history)) {
		if (flight->sealed)
			history_forget(history, tick);
		held += history->runs.length;
		if (history_retire(history, flight->window.out))
			g_hash_table_iter_remove(&iter);
	}
	return held;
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
	save(flight, false);
	if (forget(flight, ticks_before(now, flight->held_ticks)) >
	    MAX_HELD_RUNS) {
		flight->held_ticks -= flight->held_ticks / 8;
		flight->crowded = true;
	}
}

static void finish(struct flight *flight)
{
	u64 now = flight->clock.clock.tick;
	struct thread_history *history;
	GHashTableIter iter;

	g_hash_table_iter_init(&iter, flight->histories);
	while (g_hash_table_iter_next(&iter, NULL, (void **)&history))
		end_history(flight, history, now);
	apply_requests(flight, UINT64_MAX);
	flight->window.to = MAX(MIN(flight->window.to, now), flight->window.from);
	skip_to(flight, MAX(now, flight->window.to));
	forget(flight, UINT64_MAX);
	sink_put(flight->window.out, &flight->clock);
}

static void flight_put(struct sink *sink, const struct record *record)
{
	struct flight *flight = container_of(sink, struct flight, sink);

	switch (record->type) {
	case RECORD_THREAD:
		g_hash_table_insert(flight->histories,
				    GUINT_TO_POINTER(++flight->nr_threads),
				    history_create(&record->thread));
		return;
	case RECORD_RENAME:
		history_rename(find_history(flight, record->rename.thread),
			       &record->rename);
		return;
	case RECORD_EXIT:
		end_history(flight, find_history(flight, record->exit.thread),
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
		begin(flight, record->session.hz);
		break;
	case RECORD_END:
		finish(flight);
		break;
	default:
		matcher_add_record(&flight->matcher, record);
	}
	sink_put(flight->window.out, record);
}

static void free_history(void *history)
{
	history_destroy(history);
}

struct flight *flight_create(const struct flight_options *options,
			     struct sink *out)
{
	struct flight *flight = g_new0(struct flight, 1);

	flight->sink.put = flight_put;
	matcher_init(&flight->matcher, options);
	flight->histories = g_hash_table_new_full(NULL, NULL, NULL, free_history);
	flight->facts = held_facts_create();
	flight->clock.type = RECORD_CLOCK;
	flight->window.out = out;
	flight->sealed = true;
	return flight;
}

void flight_destroy(struct flight *flight)
{
	g_queue_clear_full(&flight->clocks, g_free);
	g_queue_clear_full(&flight->holds, g_free);
	held_facts_destroy(flight->facts);
	trigger_deinit(&flight->trigger);
	g_hash_table_unref(flight->histories);
	matcher_deinit(&flight->matcher);
	g_free(flight);
}

struct sink *flight_sink(struct flight *flight)
{
	return &flight->sink;
}

u64 flight_triggers(const struct flight *flight)
{
	return flight->nr_triggers;
}

void flight_advise(const struct flight *flight)
{
	u64 ticks = flight->clock.clock.tick;

	if (!flight->nr_triggers)
		warning("no wait set off the flight recorder, so no sample was saved");
	else if (ticks > 8 * flight->margin_ticks &&
		 flight->saved_ticks > ticks - ticks / 10)
		warning("the flight recorder saved nearly everything: narrow it with --thread, --trigger-state, --trigger-function or --trigger-exclude");
	if (flight->crowded)
		warning("--keep needed more than %d runs in memory, so windows begin later than it asks",
			MAX_HELD_RUNS);
}
