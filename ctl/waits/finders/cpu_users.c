// SPDX-License-Identifier: GPL-2.0
/* Works out which CPUs our threads queued for, and who ran on them. */
#include "waits/finders/cpu_users.h"

#include <string.h>

#include "util/clock.h"
#include "waits/finders.h"
#include "waits/finders/competitors.h"
#include "waits/finders/cpu_limit.h"
#include "waits/finders/proc.h"

#define FIRST_PASS_NS (30 * NSEC_PER_MSEC)
#define PASS_NS (110 * NSEC_PER_MSEC)
#define MIN_PASSES 5
#define MAX_IDLE_PERCENT 15
#define MIN_DELAY_PERCENT 2

struct cpu_search {
	struct cpu_watch *watch;
	struct cpu_quotas *quotas;
	u64 began_ns;
};

/* What one other process had of the CPUs in question. */
struct cpu_user {
	u64 own_ns;
	u64 children_ns;
	const struct cpu_spell *longest;
};

static struct cpu_usage usage_of(const struct cpu_watch *watch,
				 const struct cpus *cpus)
{
	return cpu_usage_between(watch->first_usage, watch->last_usage, cpus);
}

static bool are_all_busy(const struct cpu_watch *watch, const struct cpus *cpus)
{
	struct cpu_usage usage = usage_of(watch, cpus);

	return usage.total_ns &&
	       usage.idle_ns * 100 <= usage.total_ns * MAX_IDLE_PERCENT;
}

/*
 * Finds where the threads that queued most may run, and where they were. Returns
 * false if the process hardly queued.
 */
static bool find_delayed(const struct cpu_watch *watch, struct cpus *allowed,
			 struct cpus *used)
{
	const struct cpu_delay *delays = (const void *)watch->delays->data;
	u64 longest_ns = 0, sum_ns = 0;

	for (u32 i = 0; i < watch->delays->len; i++) {
		longest_ns = MAX(longest_ns, delays[i].ns);
		sum_ns += delays[i].ns;
	}
	for (u32 i = 0; i < watch->delays->len; i++) {
		if (delays[i].ns * 4 < longest_ns)
			continue;
		cpus_add_all(allowed,
			     &g_array_index(watch->affinities, struct cpus,
					    delays[i].allowed));
		cpus_add(used, delays[i].cpu);
	}
	return sum_ns && sum_ns * 100 >= (watch->last_ns - watch->first_ns) *
						 MIN_DELAY_PERCENT;
}

/* The module's worker is part of the sampler, and so is any other session. */
static bool is_sampler(const char *comm)
{
	return !strcmp(comm, "sampctl") ||
	       g_str_has_prefix(comm, "stacksampler/");
}

/* A thread that moved between these CPUs and others is not known to have run here. */
static GHashTable *sum_by_process(const struct cpu_watch *watch,
				  const struct cpus *cpus, u64 *own_ns)
{
	GHashTable *users = g_hash_table_new_full(NULL, NULL, NULL, g_free);

	for (u32 i = 0; i < watch->spells->len; i++) {
		const struct cpu_spell *spell =
			&g_array_index(watch->spells, struct cpu_spell, i);
		void *key = GUINT_TO_POINTER(spell->tgid);
		struct cpu_user *user = g_hash_table_lookup(users, key);

		if (!cpus_has(cpus, spell->cpu_before) ||
		    !cpus_has(cpus, spell->stat.cpu))
			continue;
		if (!user) {
			user = g_new0(struct cpu_user, 1);
			g_hash_table_insert(users, key, user);
		}
		if (!user->longest || spell->ns > user->longest->ns)
			user->longest = spell;
		if (spell->of_children) {
			user->children_ns += spell->ns;
		} else {
			user->own_ns += spell->ns;
			*own_ns += spell->ns;
		}
	}
	return users;
}

/* Where children that have ended ran is known only if they had no choice. */
static bool is_confined(u32 tgid, const struct cpus *cpus)
{
	struct cpus both = *cpus;

	cpus_add_allowed(&both, tgid);
	return cpus_count(&both) == cpus_count(cpus);
}

static void add_processes(GArray *competitors, GPtrArray *details,
			  const struct cpu_watch *watch,
			  const struct cpus *cpus, u64 busy_ns)
{
	u64 known_ns = watch->own_ns;
	g_autoptr(GHashTable) users = sum_by_process(watch, cpus, &known_ns);
	u64 unknown_ns = busy_ns > known_ns ? busy_ns - known_ns : 0;
	GHashTableIter iter;
	void *key, *value;

	g_hash_table_iter_init(&iter, users);
	while (g_hash_table_iter_next(&iter, &key, &value)) {
		const struct cpu_user *user = value;
		struct competitor one = {
			.tgid = GPOINTER_TO_UINT(key),
			.comm = g_hash_table_lookup(watch->names, key),
			.use = user->own_ns,
		};
		/* A child that was seen alive has been counted, under its own name. */
		u64 children_ns = MIN(user->children_ns, unknown_ns);
		char *detail;

		if (!one.comm || is_sampler(one.comm))
			continue;
		if (children_ns && !is_confined(one.tgid, cpus))
			children_ns = 0;
		one.use += children_ns;
		/* Starting them may cost the parent as much as they use. */
		if (children_ns * 4 > one.use)
			detail = g_strdup("through short-lived children");
		else
			detail = thread_stat_policy(&user->longest->stat);
		one.detail = detail;
		g_ptr_array_add(details, detail);
		g_array_append_val(competitors, one);
	}
}

static void add_competitors(struct search *search, const struct cpu_watch *watch,
			    const struct cpus *cpus, bool with_processes)
{
	g_autoptr(GPtrArray) details = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GArray) competitors = competitors_create();
	struct cpu_usage usage = usage_of(watch, cpus);
	u64 total_ns = (watch->last_ns - watch->first_ns) * cpus_count(cpus);
	struct competitor others[] = {
		{ .comm = "interrupts", .use = usage.interrupt_ns },
		{ .comm = "steal", .use = usage.steal_ns },
	};
	g_autofree char *list = cpus_list(cpus);
	g_autofree char *name = g_strdup_printf("CPU%s %s",
						cpus_count(cpus) > 1 ? "s" : "",
						list);

	g_array_append_vals(competitors, others, G_N_ELEMENTS(others));
	if (with_processes)
		add_processes(competitors, details, watch, cpus,
			      usage.total_ns - usage.idle_ns - usage.steal_ns);
	search_add_competitors(search, competitors, total_ns, "cpu",
			       &(struct finder_fact){ .name = name });
}

static u64 sampler_ns(const struct cpu_watch *watch, const struct cpus *cpus)
{
	u64 sum_ns = 0;

	for (u32 i = 0; i < watch->spells->len; i++) {
		const struct cpu_spell *spell =
			&g_array_index(watch->spells, struct cpu_spell, i);
		const char *comm =
			g_hash_table_lookup(watch->names,
					    GUINT_TO_POINTER(spell->tgid));

		if (comm && is_sampler(comm) && !spell->of_children &&
		    cpus_has(cpus, spell->stat.cpu))
			sum_ns += spell->ns;
	}
	return sum_ns;
}

/* Half of one CPU to spare elsewhere is worth knowing of. What we use is spare too. */
static void add_affinity(struct search *search, const struct cpu_watch *watch,
			 const struct cpus *allowed)
{
	g_autofree char *list = cpus_list(allowed);
	struct cpus rest = {};

	for (u32 cpu = 0; cpu < watch->last_usage->len; cpu++) {
		if (!cpus_has(allowed, cpu))
			cpus_add(&rest, cpu);
	}
	if ((usage_of(watch, &rest).idle_ns + sampler_ns(watch, &rest)) * 2 >
	    watch->last_ns - watch->first_ns)
		search_add(search, &(struct finder_fact){
					   .kind = FACT_LIMIT,
					   .name = "affinity",
					   .detail = list,
				   });
}

void search_add_cpu_users(struct search *search, const struct cpu_watch *watch,
			  bool throttled)
{
	struct cpus allowed = {}, used = {};
	u32 nr_facts = search->facts->len;
	bool busy;

	/* Shorter than this, the counters of /proc/stat say nothing. */
	if (watch->last_ns - watch->first_ns < FIRST_PASS_NS)
		return;
	if (!find_delayed(watch, &allowed, &used)) {
		/* Interrupts and steal take time from a thread that seems to run. */
		cpus_add_allowed(&allowed, search->question->tid);
		add_competitors(search, watch, &allowed, false);
		return;
	}
	busy = are_all_busy(watch, &allowed);
	if (throttled && !busy)
		return;
	/* With idle CPUs to go to, only those where it queued all the same matter. */
	add_competitors(search, watch, busy ? &allowed : &used, true);
	if (busy || (search->facts->len > nr_facts &&
		     cpus_count(&used) >= cpus_count(&allowed)))
		add_affinity(search, watch, &allowed);
}

static void cpu_search_destroy(void *data)
{
	struct cpu_search *state = data;

	cpu_watch_destroy(state->watch);
	cpu_quotas_destroy(state->quotas);
	g_free(state);
}

static struct cpu_search *cpu_search_create(const struct question *question)
{
	struct cpu_search *state = g_new(struct cpu_search, 1);

	state->watch = cpu_watch_create(question->tgid);
	state->quotas = cpu_quotas_create(cgroups_of(question->tid, "cpu"));
	state->began_ns = now_ns();
	return state;
}

static bool needs_more_passes(const struct search *search)
{
	const struct cpu_search *state = search->state;

	return search->pass + 1 < MIN_PASSES ||
	       now_ns() - state->began_ns <= cpu_quotas_period_ns(state->quotas);
}

void find_cpu(struct search *search)
{
	u32 finders = search->question->finders;
	bool ended = process_has_ended(search->question->tgid), throttled;
	struct cpu_search *state = search->state;

	if (!state) {
		search->state = state = cpu_search_create(search->question);
		search->destroy_state = cpu_search_destroy;
	}
	if ((finders & FIND_CPU_USERS) && !ended)
		cpu_watch_look(state->watch, search);
	search->cut_short = needs_more_passes(search);
	if (search->cut_short && !ended && !search->hurried) {
		search_again(search, search->pass ? PASS_NS : FIRST_PASS_NS);
		return;
	}
	throttled = (finders & FIND_CPU_LIMIT) &&
		    search_add_cpu_limit(search, state->quotas);
	if (finders & FIND_CPU_USERS)
		search_add_cpu_users(search, state->watch, throttled);
}
