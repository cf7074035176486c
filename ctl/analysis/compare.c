// SPDX-License-Identifier: GPL-2.0
/* Matches functions, lines and waits by name, and tests their differences. */
#include "analysis/compare.h"

#include <math.h>
#include <string.h>

#include "analysis/groups.h"
#include "analysis/usage.h"
#include "profile/names.h"
#include "profile/timeline.h"

struct comparison {
	GPtrArray *changes;
	GHashTable *by_identity;
	struct tally all[NR_SIDES];
};

static void change_free(void *ptr)
{
	struct change *change = ptr;

	g_free(change->name);
	g_free(change);
}

/* Takes @identity and @name. */
static void add(struct comparison *c, enum side which, char *identity,
		char *name, const struct tally *tally)
{
	struct change *change = g_hash_table_lookup(c->by_identity, identity);

	if (!change) {
		change = g_new0(struct change, 1);
		g_ptr_array_add(c->changes, change);
	}
	g_hash_table_insert(c->by_identity, identity, change);
	if (!change->tallies[which].samples) {
		g_free(change->name);
		change->name = g_steal_pointer(&name);
	}
	g_free(name);
	tally_add(&change->tallies[which], tally);
}

static char *place_identity(const struct frame *frame, enum grain grain)
{
	const char *where = frame->kernel ? "kernel" : "user";

	if (grain == BY_FUNCTION || !frame->line)
		return g_strdup_printf("%s\n%s", where, frame->name);
	if (*frame->source)
		return g_strdup_printf("%s\n%s\n%s", where, frame->name,
				       frame->source);
	return g_strdup_printf("%s\n%s\n%u", where, frame->name, frame->line);
}

static char *place_name(const struct frame *frame, enum grain grain)
{
	g_autofree char *file = g_path_get_basename(frame->file);

	if (grain == BY_FUNCTION || !frame->line)
		return g_strconcat(frame->name, frame->kernel ? " [k]" : "",
				   NULL);
	return g_strdup_printf("%s %s:%u%s%s", frame->name, file, frame->line,
			       *frame->source ? "  " : "", frame->source);
}

static void add_places(struct comparison *c, enum side which,
		       const struct selection *sel, enum grain grain)
{
	struct usage *usage __destroy(usage) = usage_create(sel->profile, grain);
	g_autoptr(GHashTable) identities =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GPtrArray) places = NULL;

	/* Places of one identity may share a stack, and must count once in it. */
	for (u32 id = 1; id < sel->profile->frames->len; id++) {
		char *identity =
			place_identity(profile_frame(sel->profile, id), grain);
		void *first = g_hash_table_lookup(identities, identity) ?:
				      GUINT_TO_POINTER(usage->frame_places[id]);

		g_hash_table_insert(identities, identity, first);
		usage->frame_places[id] = GPOINTER_TO_UINT(first);
	}
	for_each_run(sel, cursor)
		usage_add(usage, &cursor);
	usage_finish(usage);

	c->all[which] = usage->all;
	places = usage_ranked(usage, false);
	for (u32 i = 0; i < places->len; i++) {
		const struct place *place = places->pdata[i];

		add(c, which, place_identity(place->frame, grain),
		    place_name(place->frame, grain), &place->total);
	}
}

/* Descriptors, ports and addresses differ between runs; a lock's symbol not. */
static char *wait_name(const struct groups *groups, const struct run *run)
{
	const struct profile *p = groups->sel->profile;
	const struct resource *resource = profile_resource(p, run->resource);
	const struct frame *site =
		profile_leaf(p, groups_call_site(groups, run->user_stack));
	const struct wait_kind *kind = run_kind(run);
	const char *what = profile_string(p, run->syscall);
	const char *name = resource->name;
	GString *text = g_string_new(NULL);

	if (kind->traits & WAIT_THING)
		what = kind->text;
	else if (!*what || !strcmp(what, "futex"))
		what = run->resource ? resource_kind_names[resource->kind] :
				       state_names[run->state];
	g_string_append(text, what);
	if ((kind->traits & (WAIT_THING | WAIT_LOCK | WAIT_NAMELESS)) ==
		    (WAIT_THING | WAIT_LOCK) &&
	    *name && !g_str_has_prefix(name, "0x"))
		g_string_append_printf(text, " %s", name);
	if (kind->traits & WAIT_SYSTEM && !(kind->traits & WAIT_THING))
		g_string_append_printf(text, " (%s)", kind->text);
	if (site->named)
		g_string_append_printf(text, " in %s", site->name);
	return g_string_free(text, FALSE);
}

struct kind_of_wait {
	struct kind_of_wait_key {
		u16 state;
		u16 kind;
		u32 resource;
		u32 syscall;
		u32 user_stack;
	} key;
	struct run run;
	struct tally tally;
};

static void add_waits(struct comparison *c, enum side which,
		      const struct selection *sel)
{
	struct groups *groups __destroy(groups) = groups_create(sel);
	struct intern *kinds __destroy(intern) =
		intern_create_for(struct kind_of_wait);

	for_each_run(sel, cursor) {
		const struct run *run = &cursor.run;
		struct kind_of_wait_key key = { run->state, run->kind,
						run->resource, run->syscall,
						run->user_stack };
		struct tally tally = tally_of(&cursor);
		struct kind_of_wait *kind;

		if (!run_waits(run))
			continue;
		kind = intern_entry(kinds, &key);
		kind->run = *run;
		tally_add(&kind->tally, &tally);
	}
	c->all[which] = groups->all;
	for (u32 id = 1; id <= intern_count(kinds); id++) {
		const struct kind_of_wait *kind = intern_at(kinds, id);
		char *name = wait_name(groups, &kind->run);

		add(c, which, g_strdup(name), name, &kind->tally);
	}
}

/* Newcombe's interval for a difference, from the two intervals. */
static struct difference subtract(const struct estimate e[NR_SIDES],
				  const double scale[NR_SIDES], double slack)
{
	struct difference d = { .values = { e[BEFORE].share * scale[BEFORE],
					    e[AFTER].share * scale[AFTER] } };
	enum side more = d.values[AFTER] > d.values[BEFORE] ? AFTER : BEFORE;
	enum side less = more == AFTER ? BEFORE : AFTER;
	double margin = hypot((e[more].share - e[more].low) * scale[more],
			      (e[less].high - e[less].share) * scale[less]);

	d.delta = d.values[AFTER] - d.values[BEFORE];
	d.noise = fabs(d.delta) <= margin + slack;
	return d;
}

static void measure(struct change *change, const struct comparison *c,
		    const struct selection *const sides[NR_SIDES])
{
	const double unscaled[NR_SIDES] = { 1, 1 };
	struct estimate estimates[NR_SIDES];
	double seconds[NR_SIDES], period = 0;

	for (int side = 0; side < NR_SIDES; side++) {
		const struct profile *p = sides[side]->profile;

		estimates[side] =
			tally_estimate(&change->tallies[side], &c->all[side]);
		seconds[side] = samples_seconds(p, c->all[side].samples);
		period = fmax(period, samples_seconds(p, 1));
	}
	change->share = subtract(estimates, unscaled, 1e-9);
	/* Even the length of a session is known only to a period. */
	change->seconds = subtract(estimates, seconds, 1.001 * period);
}

static int compare_changes(const void *a, const void *b)
{
	const struct change *x = *(void *const *)a, *y = *(void *const *)b;
	int noisier = (x->share.noise + x->seconds.noise) -
		      (y->share.noise + y->seconds.noise);
	double larger = fabs(x->share.delta) - fabs(y->share.delta);

	if (noisier)
		return noisier;
	if (larger == 0)
		larger = fabs(x->seconds.delta) - fabs(y->seconds.delta);
	return (larger < 0) - (larger > 0);
}

GPtrArray *compare(const struct selection *const sides[NR_SIDES],
		   enum compared what)
{
	g_autoptr(GHashTable) by_identity =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	struct comparison c = {
		.changes = g_ptr_array_new_with_free_func(change_free),
		.by_identity = by_identity,
	};

	for (int side = 0; side < NR_SIDES; side++) {
		if (what == COMPARE_WAITS)
			add_waits(&c, side, sides[side]);
		else
			add_places(&c, side, sides[side],
				   what == COMPARE_LINES ? BY_LINE : BY_FUNCTION);
	}
	for (u32 i = 0; i < c.changes->len; i++)
		measure(c.changes->pdata[i], &c, sides);
	g_ptr_array_sort(c.changes, compare_changes);
	return c.changes;
}
