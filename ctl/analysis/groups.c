// SPDX-License-Identifier: GPL-2.0
/* Groups threads by name and entry function, and labels the groups. */
#include "analysis/groups.h"

#include <string.h>

#include "profile/idle.h"
#include "profile/pattern.h"
#include "profile/timeline.h"

/* The outermost function that is the program's, if the stacks agree on it. */
static const char *find_entry(const struct profile *p, u32 thread,
			      const u32 *outermost)
{
	const GArray *runs = profile_thread(p, thread)->runs;
	const struct frame *entry = NULL;

	for (u32 i = 0; i < runs->len; i++) {
		const struct stored_run *run =
			&g_array_index(runs, struct stored_run, i);
		u32 frame = outermost[run->user_stack];

		if (run->quality != STACK_WHOLE || !frame)
			continue;
		if (entry && entry->name != profile_frame(p, frame)->name)
			return NULL;
		entry = profile_frame(p, frame);
	}
	return entry ? entry->name : NULL;
}

static void study_threads(struct groups *groups)
{
	const struct selection *sel = groups->sel;
	const struct profile *p = sel->profile;
	g_autofree bool *runtime = g_new0(bool, p->frames->len);
	g_autofree u32 *outermost = g_new0(u32, p->stacks->len);

	for (u32 id = 1; id < p->frames->len; id++)
		runtime[id] = frame_is_runtime(p, profile_frame(p, id));
	for (u32 id = 1; id < p->stacks->len; id++) {
		const struct stack *stack = profile_stack(p, id);
		bool own = !runtime[stack->frame];

		groups->own_stacks[id] =
			own ? id : groups->own_stacks[stack->caller];
		outermost[id] = outermost[stack->caller];
		if (!outermost[id] && own && profile_leaf(p, id)->named)
			outermost[id] = stack->frame;
	}
	for (u32 id = 1; id < p->threads->len; id++) {
		if (profile_thread(p, id)->outside)
			continue;
		groups->entries[id] = find_entry(p, id, outermost);
		groups->idle[id] =
			thread_is_quiet(p, id, sel->first_tick, sel->end_tick);
	}
}

struct role groups_role(struct groups *groups, u32 thread, u32 name)
{
	if (!groups->stems[name]) {
		g_autofree char *stem =
			g_strdup(profile_string(groups->sel->profile, name));
		size_t length = strlen(stem);

		while (length > 1 && g_ascii_isdigit(stem[length - 1]))
			stem[--length] = '\0';
		groups->stems[name] =
			g_string_chunk_insert_const(groups->stem_texts, stem);
	}
	return (struct role){ groups->stems[name], groups->entries[thread] };
}

struct group *groups_find(struct groups *groups, const struct run *run)
{
	struct group_key key;

	/* Runs come thread by thread. */
	if (groups->found.thread == run->thread && groups->found.name == run->name)
		return groups->found.group;

	key.role = groups_role(groups, run->thread, run->name);
	key.idle = groups->idle[run->thread];
	groups->found.thread = run->thread;
	groups->found.name = run->name;
	groups->found.group = intern_entry(groups->table, &key);
	return groups->found.group;
}

u32 groups_call_site(const struct groups *groups, u32 stack)
{
	const struct profile *p = groups->sel->profile;
	u32 own = groups_own_stack(groups, stack);

	for_each_caller(p, at, own) {
		if (!frame_is_helper(profile_leaf(p, at)))
			return at;
	}
	return own;
}

static void add_run(struct groups *groups, const struct run_cursor *cursor)
{
	const struct profile *p = groups->sel->profile;
	const struct run *run = &cursor->run;
	const char *name = profile_string(p, run->name);
	struct group *group = groups_find(groups, run);
	struct tally tally = tally_of(cursor);

	if (!group->nr_threads)
		group->name = name;
	else if (group->name != name)
		group->name = NULL;
	group->nr_threads += group->last_thread != run->thread;
	group->last_thread = run->thread;

	tally_add(&group->tally, &tally);
	tally_add(&groups->all, &tally);
	if (run->state != STATE_LOST)
		groups->qualities[run->quality] += run->count;
	if (run_is_throttled(p, run))
		tally_add(&group->throttled, &tally);
	if (run_awaits_work(p, run))
		group->awaiting += run->count;
}

static int compare_groups(const void *a, const void *b)
{
	const struct group *x = *(void *const *)a, *y = *(void *const *)b;

	return descending(y->key.idle, x->key.idle) ?:
		       descending(x->tally.samples - x->awaiting, y->tally.samples - y->awaiting) ?:
		       descending(x->tally.samples, y->tally.samples);
}

/* The entry function goes into a label only if the name is not enough. */
static void label_groups(struct groups *groups)
{
	g_autoptr(GHashTable) entries = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) ambiguous = g_hash_table_new(NULL, NULL);

	for (u32 i = 0; i < groups->ranked->len; i++) {
		const struct group *group = groups->ranked->pdata[i];
		void *stem = (void *)group->key.role.stem, *entry;

		if (g_hash_table_lookup_extended(entries, stem, NULL, &entry) &&
		    entry != group->key.role.entry)
			g_hash_table_add(ambiguous, stem);
		g_hash_table_insert(entries, stem, (void *)group->key.role.entry);
	}
	for (u32 i = 0; i < groups->ranked->len; i++) {
		struct group *group = groups->ranked->pdata[i];
		const struct role *role = &group->key.role;
		GString *label = g_string_new(group->name ?: role->stem);

		if (!group->name)
			g_string_append_c(label, '*');
		if (role->entry && g_hash_table_contains(ambiguous, role->stem))
			g_string_append_printf(label, " (%.*s)",
					       function_name_length(role->entry),
					       role->entry);
		group->label = g_string_free(label, FALSE);
	}
}

struct groups *groups_create(const struct selection *sel)
{
	const struct profile *p = sel->profile;
	struct groups *groups = g_new0(struct groups, 1);
	u32 last_thread = 0;

	groups->sel = sel;
	groups->table = intern_create_for(struct group);
	groups->stem_texts = g_string_chunk_new(1024);
	groups->stems = g_new0(const char *, p->strings->len);
	groups->entries = g_new0(const char *, p->threads->len);
	groups->idle = g_new0(bool, p->threads->len);
	groups->own_stacks = g_new0(u32, p->stacks->len);
	study_threads(groups);

	for_each_run(sel, cursor) {
		groups->nr_threads += last_thread != cursor.run.thread;
		last_thread = cursor.run.thread;
		add_run(groups, &cursor);
	}
	groups->ranked = intern_sorted(groups->table, compare_groups);
	label_groups(groups);
	return groups;
}

void groups_destroy(struct groups *groups)
{
	for (u32 i = 0; i < groups->ranked->len; i++)
		g_free(((struct group *)groups->ranked->pdata[i])->label);
	g_ptr_array_unref(groups->ranked);
	g_free(groups->own_stacks);
	g_free(groups->idle);
	g_free(groups->entries);
	g_free(groups->stems);
	g_string_chunk_free(groups->stem_texts);
	intern_destroy(groups->table);
	g_free(groups);
}
