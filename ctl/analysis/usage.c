// SPDX-License-Identifier: GPL-2.0
/* Adds up samples over the tree of stacks. */
#include "analysis/usage.h"

static u32 place_of(struct usage *usage, const struct frame *frame)
{
	struct place_key key = {
		.name = frame->name,
		.object = profile_object(usage->profile, frame->object)->name,
		.file = "",
	};
	struct place *place;
	u32 id;

	if (usage->grain == BY_LINE && frame->line) {
		key.file = frame->file;
		key.line = frame->line;
	}
	id = intern_add(usage->places, &key);
	place = intern_at(usage->places, id);
	if (!place->frame || (!*place->frame->source && *frame->source))
		place->frame = frame;
	return id;
}

struct usage *usage_create(const struct profile *p, enum grain grain)
{
	struct usage *usage = g_new0(struct usage, 1);

	usage->profile = p;
	usage->grain = grain;
	usage->places = intern_create_for(struct place);
	usage->frame_places = g_new0(u32, p->frames->len);
	usage->stack_places = g_new0(u32, p->stacks->len);
	usage->stack_tallies = g_new0(struct tally, p->stacks->len);

	for (u32 id = 1; id < p->frames->len; id++)
		usage->frame_places[id] = place_of(usage, profile_frame(p, id));
	for (u32 id = 1; id < p->stacks->len; id++) {
		const struct stack *stack = profile_stack(p, id);
		const struct frame *frame = profile_frame(p, stack->frame);

		if (grain == BY_LINE && frame->kernel && !frame->line)
			usage->stack_places[id] =
				usage->stack_places[stack->caller];
		else
			usage->stack_places[id] =
				usage->frame_places[stack->frame];
	}
	return usage;
}

void usage_destroy(struct usage *usage)
{
	g_free(usage->stack_tallies);
	g_free(usage->stack_places);
	g_free(usage->frame_places);
	intern_destroy(usage->places);
	g_free(usage);
}

void usage_add(struct usage *usage, const struct run_cursor *cursor)
{
	u32 kernel = cursor->run.kernel_stack, user = cursor->run.user_stack;
	struct tally tally = tally_of(cursor);
	struct place *innermost;
	u32 id;

	tally_add(&usage->all, &tally);
	tally_add(&usage->stack_tallies[user], &tally);

	id = usage->stack_places[kernel] ?: usage->stack_places[user];
	if (usage->stack_places[kernel] || !user)
		tally_add(&usage->stack_tallies[kernel], &tally);
	if (!id)
		id = usage->frame_places[profile_stack(usage->profile, kernel)->frame];
	innermost = intern_at(usage->places, id);
	tally_add(&innermost->self, &tally);
}

static struct place *place_at(const struct usage *usage, u32 stack)
{
	u32 frame = profile_stack(usage->profile, stack)->frame;

	return intern_at(usage->places, usage->frame_places[frame]);
}

/* Boyer and Moore's vote: a callee with most of the samples ends up leading. */
static void vote_for_callee(struct place *caller, struct place *callee,
			    u64 samples)
{
	if (caller->callee == callee) {
		caller->callee_lead += samples;
	} else if (samples <= caller->callee_lead) {
		caller->callee_lead -= samples;
	} else {
		caller->callee = callee;
		caller->callee_lead = samples - caller->callee_lead;
	}
}

static void enter(struct usage *usage, u32 stack)
{
	const struct tally *tally = &usage->stack_tallies[stack];
	struct place *place = place_at(usage, stack);
	struct place *caller =
		place_at(usage, profile_stack(usage->profile, stack)->caller);

	if (!place->nesting++)
		tally_add(&place->total, tally);
	if (caller != place)
		vote_for_callee(caller, place, tally->samples);
}

/*
 * Stacks form a tree. One walk of it, which credits a place only where it is
 * outermost, costs the same however deep the stacks are.
 */
void usage_finish(struct usage *usage)
{
	const struct profile *p = usage->profile;
	g_autofree u32 *first_callee = g_new0(u32, p->stacks->len);
	g_autofree u32 *sibling = g_new0(u32, p->stacks->len);
	u32 at;

	for (u32 id = p->stacks->len - 1; id; id--) {
		u32 caller = profile_stack(p, id)->caller;

		if (!usage->stack_tallies[id].samples)
			continue;
		tally_add(&usage->stack_tallies[caller],
			  &usage->stack_tallies[id]);
		sibling[id] = first_callee[caller];
		first_callee[caller] = id;
	}

	for (at = first_callee[0]; at;) {
		enter(usage, at);
		if (first_callee[at]) {
			at = first_callee[at];
			continue;
		}
		for (; at && !sibling[at]; at = profile_stack(p, at)->caller)
			place_at(usage, at)->nesting--;
		place_at(usage, at)->nesting--;
		at = sibling[at];
	}
}

struct usage *usage_of(const struct selection *sel, enum grain grain)
{
	struct usage *usage = usage_create(sel->profile, grain);

	for_each_run(sel, cursor)
		usage_add(usage, &cursor);
	usage_finish(usage);
	return usage;
}

static int compare_totals(const void *a, const void *b)
{
	const struct place *x = *(void *const *)a, *y = *(void *const *)b;

	return descending(x->total.samples, y->total.samples) ?:
		       descending(x->self.samples, y->self.samples);
}

static int compare_selves(const void *a, const void *b)
{
	const struct place *x = *(void *const *)a, *y = *(void *const *)b;

	return descending(x->self.samples, y->self.samples) ?:
		       compare_totals(a, b);
}

GPtrArray *usage_ranked(const struct usage *usage, bool by_self)
{
	GPtrArray *places =
		intern_sorted(usage->places,
			      by_self ? compare_selves : compare_totals);
	u32 used = 0;

	while (used < places->len &&
	       ((struct place *)places->pdata[used])->total.samples)
		used++;
	g_ptr_array_set_size(places, (int)used);
	return places;
}
