// SPDX-License-Identifier: GPL-2.0
/* Adds up the pieces of the critical path by place, and by what they end at. */
#include "analysis/gains.h"

#include <math.h>

#include "analysis/own_code.h"
#include "profile/names.h"
#include "profile/timeline.h"
#include "util/most_common.h"

#define MIN_DOUBT 0.1

/* Boyer and Moore's vote on whose samples these are. Votes can be merged. */
struct thread_vote {
	const char *stem;
	const char *name; /* NULL if the stem has had several. */
	u64 lead; /* The stem has at least so many samples... */
	u64 cast; /* ...of all these. */
	u32 hops;
};

/* The chains that end at one device or limit, at the CPUs, or in a deadlock. */
struct chain_end {
	struct chain_end_key {
		u32 kind;
		u32 name;
		u32 scope;
	} key;
	struct gain gain;
};

struct gain_counter {
	struct gains *gains;
	struct groups *groups;
	const struct profile *profile;
	struct usage *unknown; /* Of the pieces with no known root. */
	struct thread_vote *votes; /* For each stack. */
	struct intern *ends;
	struct intern *pair_counts;
	struct most_common unsampled;
	u64 first_tick; /* Of any piece. */
	u64 end_tick;
};

static void merge_vote(struct thread_vote *into, const struct thread_vote *vote)
{
	u64 cast = into->cast + vote->cast;

	if (into->stem == vote->stem) {
		into->lead += vote->lead;
		into->hops = MAX(into->hops, vote->hops);
		into->name = into->name == vote->name ? into->name : NULL;
	} else if (vote->lead <= into->lead) {
		into->lead -= vote->lead;
	} else {
		*into = (struct thread_vote){ vote->stem, vote->name,
					      vote->lead - into->lead,
					      .hops = vote->hops };
	}
	into->cast = cast;
}

static void count_vote(struct gain_counter *counter, const struct run *run,
		       u32 hops)
{
	struct thread_vote vote = {
		.stem = groups_role(counter->groups, run->thread, run->name).stem,
		.name = thread_label(counter->profile, run->name),
		.lead = run->count,
		.cast = run->count,
		.hops = hops,
	};

	merge_vote(&counter->votes[run->user_stack ?: run->kernel_stack], &vote);
}

/* A row is all of the queueing, or of a disk, whoever competed at the time. */
static void count_end(struct gain_counter *counter, struct critical_root root,
		      const struct tally *tally)
{
	struct chain_end_key key = { .kind = root.kind };
	struct chain_end *end;

	if (root.kind == ROOT_CPU)
		root.fact = NULL;
	else if (root.kind == ROOT_DEVICE)
		root.fact =
			fact_first(run_facts(counter->profile, &root.whole), FACT_DEVICE) ?:
				root.fact;
	if (root.fact) {
		key.name = root.fact->name;
		key.scope = root.fact->scope;
	}
	end = intern_entry(counter->ends, &key);
	end->gain.root = root;
	end->gain.telling = true;
	end->gain.self += tally->samples;
	tally_add(&end->gain.total, tally);
}

/* The samples of a thread that had the CPU stand for the queueing of another. */
static void count_queueing(struct gain_counter *counter, struct tally tally)
{
	tally.states[STATE_RUNNING] = 0;
	tally.states[STATE_RUNNABLE] = tally.samples;
	count_end(counter, (struct critical_root){ .kind = ROOT_CPU }, &tally);
}

/* A piece as tally_of() needs it: chance decides its ends, as it does a wait's. */
static struct run_cursor as_run(const struct critical_cursor *piece)
{
	const struct run *waiter = &piece->selected.whole;
	struct run_cursor cursor = { .sel = piece->selected.sel,
				     .run = piece->run };

	cursor.whole.tick = MAX(waiter->tick, piece->root.whole.tick);
	cursor.whole.count = MIN(run_end(waiter), run_end(&piece->root.whole)) -
			     cursor.whole.tick;
	return cursor;
}

static void count_piece(struct gain_counter *counter,
			const struct critical_cursor *piece)
{
	struct gains *gains = counter->gains;
	struct run_cursor cursor = as_run(piece);
	struct tally tally = tally_of(&cursor);
	enum root_kind kind = piece->root.kind;
	u32 hops = piece->root.hops - piece->root.took_cpu;

	tally_add(&gains->kinds[kind], &tally);
	counter->first_tick = MIN(counter->first_tick, piece->selected.run.tick);
	counter->end_tick = MAX(counter->end_tick, run_end(&piece->selected.run));
	if (!root_is_on_path(kind))
		return;

	/* A thread that was woken is still where it asked for the wait. */
	if (kind == ROOT_CPU && cursor.run.syscall)
		cursor.run.user_stack =
			groups_call_site(counter->groups, cursor.run.user_stack) ?:
				cursor.run.user_stack;
	run_keep_own_frames(counter->groups, &cursor.run);
	usage_add(gains->usage, &cursor);
	count_vote(counter, &cursor.run, hops);
	/* What is done under a lock cannot overlap with those who wait for it. */
	if (kind != ROOT_UNKNOWN &&
	    !(run_kind(&piece->selected.run)->traits & WAIT_LOCK))
		gains->stages[hops] += tally.samples;
	if (kind == ROOT_UNKNOWN)
		usage_add(counter->unknown, &cursor);
	else if (kind != ROOT_THREAD)
		count_end(counter, piece->root, &tally);
	else if (piece->root.took_cpu)
		count_queueing(counter, tally);
	if (piece->root.unsampled.name)
		most_common_add(counter->pair_counts, &counter->unsampled,
				piece->root.unsampled.name, 0, tally.samples);
}

/* The votes of each place, from those of the stacks that pass through it. */
static struct thread_vote *votes_by_place(const struct gain_counter *counter)
{
	const struct usage *usage = counter->gains->usage;
	struct thread_vote *votes =
		g_new0(struct thread_vote, intern_count(usage->places) + 1);

	for (u32 id = counter->profile->stacks->len - 1; id; id--) {
		const struct stack *stack = profile_stack(counter->profile, id);

		if (!counter->votes[id].cast)
			continue;
		merge_vote(&counter->votes[stack->caller], &counter->votes[id]);
		merge_vote(&votes[usage->frame_places[stack->frame]],
			   &counter->votes[id]);
	}
	return votes;
}

/* Both usages number their places alike, since each does so frame by frame. */
static void add_places(const struct gain_counter *counter)
{
	const struct usage *usage = counter->gains->usage;
	g_autofree struct thread_vote *votes = votes_by_place(counter);

	for (u32 id = 1; id <= intern_count(usage->places); id++) {
		const struct place *place = intern_at(usage->places, id);
		const struct place *unknown =
			intern_at(counter->unknown->places, id);
		const struct thread_vote *vote = &votes[id];
		struct gain gain = {
			.place = place,
			.total = place->total,
			.self = place->self.samples,
			.unknown = unknown->total.samples,
		};

		if (!place->total.samples)
			continue;
		gain.telling = place_is_telling(usage, place);
		if (2 * vote->lead > vote->cast) {
			gain.threads = vote->name ?: vote->stem;
			gain.numbered = !vote->name;
			gain.hops = vote->hops;
		}
		g_array_append_val(counter->gains->ranked, gain);
	}
}

static int compare_totals(const void *a, const void *b)
{
	const struct gain *x = a, *y = b;

	return descending(x->total.samples, y->total.samples) ?:
		       descending(x->self, y->self);
}

static int compare_selves(const void *a, const void *b)
{
	const struct gain *x = a, *y = b;

	return descending(x->self, y->self) ?: compare_totals(a, b);
}

static void finish(const struct gain_counter *counter)
{
	struct gains *gains = counter->gains;
	u64 samples = 0;

	usage_finish(gains->usage);
	usage_finish(counter->unknown);
	add_places(counter);
	for (u32 id = 1; id <= intern_count(counter->ends); id++) {
		const struct chain_end *end = intern_at(counter->ends, id);

		g_array_append_val(gains->ranked, end->gain);
	}
	g_array_sort(gains->ranked, compare_totals);

	gains->path = gains->usage->all;
	gains->unsampled = counter->unsampled.first;
	for (int kind = 0; kind < NR_ROOT_KINDS; kind++)
		samples += gains->kinds[kind].samples;
	if (samples)
		gains->mean_threads =
			share_of(samples, recorded_ticks(counter->profile,
							 counter->first_tick,
							 counter->end_tick));
}

struct gains *gains_create(struct groups *groups, const struct group *only,
			   enum grain grain)
{
	const struct profile *p = groups->sel->profile;
	struct gains *gains = g_new0(struct gains, 1);
	struct critical_cursor piece = critical_draws(groups, only);
	struct gain_counter counter = {
		.gains = gains,
		.groups = groups,
		.profile = p,
		.unknown = usage_create(p, grain),
		.votes = g_new0(struct thread_vote, p->stacks->len),
		.ends = intern_create_for(struct chain_end),
		.pair_counts = pair_counts_create(),
		.first_tick = UINT64_MAX,
	};

	gains->usage = usage_create(p, grain);
	gains->ranked = g_array_new(FALSE, FALSE, sizeof(struct gain));
	gains->draws = piece.drawn ? piece.varying / piece.stride : 0;
	while (critical_cursor_next(&piece))
		count_piece(&counter, &piece);
	finish(&counter);

	intern_destroy(counter.pair_counts);
	intern_destroy(counter.ends);
	g_free(counter.votes);
	usage_destroy(counter.unknown);
	return gains;
}

void gains_destroy(struct gains *gains)
{
	g_array_unref(gains->ranked);
	usage_destroy(gains->usage);
	g_free(gains);
}

void gains_rank_by_self(struct gains *gains)
{
	g_array_sort(gains->ranked, compare_selves);
}

/* Keeps the samples that chance decides, but lets fewer trials decide them. */
static struct tally with_fewer_trials(struct tally tally, double divisor)
{
	u64 trials = (u64)ceil((double)tally.trials / divisor);

	tally.shed += tally.trials - trials;
	tally.trials = trials;
	return tally;
}

/* Takes all of a tally for the work of chance, with @trials in @whole samples. */
static struct tally as_drawn(const struct tally *tally, double trials, u64 whole)
{
	u64 hits = (u64)ceil(trials * share_of(tally->samples, whole));

	hits = MIN(hits, tally->samples);
	return (struct tally){ .samples = tally->samples,
			       .trials = hits,
			       .shed = tally->samples - hits };
}

/*
 * Threads that wait for one root all get its sample, so they are no independent
 * trials. At worst they all move together, and say no more than one of them would.
 */
struct estimate gains_estimate(const struct gains *gains, const struct tally *part)
{
	double threads = fmax(gains->mean_threads, 1);
	struct tally fewer = with_fewer_trials(*part, threads);
	struct tally whole = with_fewer_trials(gains->path, threads);

	/* The variance of the draws adds to that of the ticks. */
	if (gains->draws && whole.samples) {
		double trials = 1 / (threads / (double)whole.samples +
				     1 / (double)gains->draws);

		fewer = as_drawn(part, trials, whole.samples);
		whole = as_drawn(&whole, trials, whole.samples);
	}
	return tally_estimate(&fewer, &whole);
}

struct gain_doubt gains_doubt(const struct gains *gains, const struct gain *gain)
{
	u64 unknown = gains->kinds[ROOT_UNKNOWN].samples - gain->unknown;
	u64 left = gains->path.samples -
		   MIN(gain->total.samples, gains->path.samples);
	u64 stages = 0;

	for (u32 hops = 1; hops < gain->hops; hops++)
		stages += gains->stages[hops];
	return (struct gain_doubt){
		.unknown = share_of(unknown, gains->path.samples),
		.stages = share_of(stages, gains->path.samples),
		.matters = share_of(unknown + stages, left) >= MIN_DOUBT,
	};
}

double speedup_without(double share)
{
	return share > GAIN_MAX_SHARE ? NAN : 1 / (1 - share);
}
