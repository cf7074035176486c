// SPDX-License-Identifier: GPL-2.0
/* The waits and chains views. */
#include "views/causes.h"

#include "analysis/roots.h"
#include "output/frames.h"
#include "output/phrases.h"
#include "output/wait_chain.h"
#include "profile/names.h"
#include "profile/timeline.h"
#include "views/view.h"

/* kind resource syscall */
static json_t *resource_cells(const struct profile *p, const struct run *run)
{
	const struct resource *resource = profile_resource(p, run->resource);

	return cells("[sss]", resource_kind_names[resource->kind],
		     resource->name, profile_string(p, run->syscall));
}

/* The name and the tid of the commonest thread that a link leads to. */
static json_t *thread_cells(const struct profile *p, const struct link *link)
{
	if (!link || !(link->key.held || link->key.waker_kind == WAKER_THREAD))
		return cells("[nn]");
	return cells("[sI]", profile_string(p, link->thread_id.second),
		     (u64)link->thread_id.first);
}

/* What an activity was, its share of @whole, and its two stacks. */
static json_t *activity_cells(const struct profile *p,
			      const struct activity *activity, u64 part,
			      u64 whole)
{
	g_autofree char *doing = NULL;
	struct run run;

	if (!activity)
		return cells("[nn[][]]");
	run = activity_example(activity);
	doing = doing_text(p, &run);
	return cells("[sfoo]", doing, share_of(part, whole),
		     stack_json(p, run.kernel_stack),
		     stack_json(p, run.user_stack));
}

static json_t *holder_cells(const struct profile *p, const struct link *link)
{
	if (!link || !link->activity)
		return activity_cells(p, NULL, 0, 0);
	return activity_cells(p, link->activity, link->activity->samples,
			      link->seen);
}

static json_t *link_share(const struct link *link)
{
	return link ? json_real(share_of(link->samples,
					 link->wait->tally.samples)) :
		      json_null();
}

static json_t *length_cells(const struct profile *p, const struct wait *wait)
{
	return cells("[IoooIo]", (u64)wait->lengths->len,
		     json_seconds((s64)wait->typical_ns),
		     json_seconds((s64)wait->longest_ns),
		     json_seconds(wait_longest_since(p, wait)),
		     (u64)profile_thread(p, wait->longest.thread)->tid,
		     wait->age_ns ? json_seconds((s64)wait->age_ns) :
				    json_null());
}

static json_t *wait_row(const struct profile *p, const struct wait *wait)
{
	const struct link *holder = wait->blame.holder,
			  *waker = wait->blame.waker;
	struct run run = wait_example(wait);

	return json_pack("[sI s o I If o o bbb ooo s?oo oo oo]",
			 wait->group->label, (u64)wait->nr_threads,
			 state_names[run.state], resource_cells(p, &run),
			 (u64)wait->resource.nr_pairs, wait->tally.samples,
			 samples_seconds(p, wait->tally.samples),
			 estimate_cells(tally_estimate(&wait->tally,
						       &wait->group->tally)),
			 length_cells(p, wait), wait->idle, wait->deadlock,
			 wait->estimated, thread_cells(p, holder),
			 link_share(holder), holder_cells(p, holder),
			 waker ? waker_kind_names[waker->key.waker_kind] : NULL,
			 thread_cells(p, waker), link_share(waker),
			 stack_json(p, waker ? waker->wake_stacks.first : 0),
			 stack_json(p, waker ? waker->wake_stacks.second : 0),
			 stack_json(p, run.kernel_stack),
			 stack_json(p, run.user_stack));
}

void waits_table(struct table *table, const struct waits *waits, u64 limit)
{
	table_begin(table, "waits",
		    "threads nr_threads state kind resource syscall nr_resources "
		    "samples seconds share low high count typical_seconds "
		    "longest_seconds longest_at longest_tid age_seconds idle "
		    "deadlock estimated holder holder_tid holder_share holder_activity "
		    "holder_activity_share holder_kernel_stack holder_user_stack "
		    "waker_kind waker waker_tid waker_share waker_kernel_stack "
		    "waker_user_stack kernel_stack user_stack");
	for (u32 i = 0; i < MIN(waits->ranked->len, limit); i++)
		table_add(table, wait_row(waits->groups->sel->profile,
					  waits->ranked->pdata[i]));
	table_end(table);
}

static void print_if_estimated(struct report *r, const struct waits *waits)
{
	if (waits->chains->estimated)
		screen_wrap(&r->screen, 0,
			    DIM
			    "Holders, wakers and roots are estimated from %s of the waiting samples; a filter can make them exact.",
			    word_number(CHAIN_MAX_FOLLOWED).text);
}

bool view_waits(struct report *r, GError **err G_GNUC_UNUSED)
{
	struct waits *waits __destroy(waits) = waits_create(r->sel);
	u64 shown = MIN(waits->ranked->len, r->limit);

	if (!report_is_text(r)) {
		waits_table(&r->table, waits, r->limit);
		return true;
	}
	for (u32 i = 0; i < shown; i++) {
		print_wait(&r->screen, r->profile, waits->ranked->pdata[i],
			   i + 1, true);
		screen_gap(&r->screen);
	}
	report_more(r, shown, waits->ranked->len);
	if (shown)
		screen_wrap(&r->screen, 0,
			    DIM
			    "Counts and lengths cover the sampled waits: one between two ticks is not seen.");
	print_if_estimated(r, waits);
	return true;
}

/* From the waiters to the root: "mutex a", "held by b/12", "in read pipe"... */
static GPtrArray *chain_steps(const struct profile *p, const struct link *link)
{
	GPtrArray *steps = g_ptr_array_new_with_free_func(g_free);
	const struct wait *wait = link->wait;

	for (; link; link = link->via ? link->via->key.link : NULL) {
		g_autofree char *who = link_text(p, link);
		struct run run;

		g_ptr_array_insert(steps, 0,
				   g_strdup_printf("%s by %s",
						   link->key.held ? "held" :
								    "woken",
						   who));
		if (link->via) {
			run = activity_example(link->via);
			g_ptr_array_insert(steps, 0, run_describe(p, &run));
		}
	}
	g_ptr_array_insert(steps, 0, wait_text(p, wait));
	return steps;
}

static json_t *chain_row(const struct profile *p, const struct root *root)
{
	const struct link *link = root->link;
	const struct activity *activity = link->root_activity;
	g_autoptr(GPtrArray) steps = chain_steps(p, link);
	struct run run = wait_example(link->wait);
	json_t *path = json_array();

	for (u32 i = 0; i < steps->len; i++)
		json_array_append_new(path, json_string(steps->pdata[i]));
	return json_pack("[o s I s Iff bbb s o o o oo]", thread_cells(p, link),
			 waker_kind_names[link->key.held ? WAKER_THREAD :
							   link->key.waker_kind],
			 root->samples, link->key.held ? "held" : "woken",
			 link->root_samples,
			 samples_seconds(p, link->root_samples),
			 share_of(link->root_samples, link->wait->tally.samples),
			 link->wait->idle, link->deadlock || link->wait->deadlock,
			 link->wait->estimated, link->wait->group->label,
			 resource_cells(p, &run), path,
			 activity_cells(p, activity,
					activity ? activity->root_samples : 0,
					link->root_seen),
			 stack_json(p, link->wake_stacks.first),
			 stack_json(p, link->wake_stacks.second));
}

void chains_table(struct table *table, const struct waits *waits, u64 limit)
{
	g_autoptr(GArray) roots = roots_of(waits->chains);

	table_begin(table, "chains",
		    "root root_tid root_kind root_samples relation samples seconds "
		    "share idle deadlock estimated waiters kind resource syscall path "
		    "activity activity_share kernel_stack user_stack "
		    "waker_kernel_stack waker_user_stack");
	for (u32 i = 0; i < MIN(roots->len, limit); i++)
		table_add(table,
			  chain_row(waits->groups->sel->profile,
				    &g_array_index(roots, struct root, i)));
	table_end(table);
}

static void print_chain(struct report *r, const struct link *link)
{
	g_autoptr(GPtrArray) steps = chain_steps(r->profile, link);
	g_autofree char *who = group_text(link->wait->group);
	g_autofree char *path = NULL;

	g_ptr_array_add(steps, NULL);
	path = g_strjoinv(" -> ", (char **)steps->pdata);
	screen_wrap(&r->screen, 2, "%.2f s, %s of this wait: %s -> %s%s",
		    samples_seconds(r->profile, link->root_samples),
		    word_percent(share_of(link->root_samples,
					  link->wait->tally.samples))
			    .text,
		    who, path,
		    link->deadlock || link->wait->deadlock ? RED "  <- deadlock" :
							     "");
	print_root(&r->screen, r->profile, link, 4);
}

bool view_chains(struct report *r, GError **err G_GNUC_UNUSED)
{
	struct waits *waits __destroy(waits) = waits_create(r->sel);
	g_autoptr(GArray) roots = NULL;
	const struct root *root;

	if (!report_is_text(r)) {
		chains_table(&r->table, waits, r->limit);
		return true;
	}
	for (u32 i = 0; i < waits->deadlocks->len; i++) {
		g_autofree char *text =
			deadlock_text(r->profile, waits->deadlocks->pdata[i]);

		screen_wrap(&r->screen, 0, BOLD RED "Deadlock" PLAIN ": %s.",
			    text);
	}
	roots = roots_of(waits->chains);
	root = (const struct root *)roots->data;
	for (u32 i = 0; i < MIN(roots->len, r->limit); i++) {
		g_autofree char *who = link_text(r->profile, root[i].link);

		if (!i || root[i].culprit != root[i - 1].culprit) {
			if (r->screen.nr_lines)
				screen_gap(&r->screen);
			screen_wrap(&r->screen, 0,
				    BOLD "%s" PLAIN
					 " is the root of %.2f s of %s",
				    who,
				    samples_seconds(r->profile, root[i].samples),
				    root[i].link->wait->idle ? "waiting for work" :
							       "waiting");
		}
		print_chain(r, root[i].link);
	}
	report_more(r, r->limit, roots->len);
	print_if_estimated(r, waits);
	return true;
}
