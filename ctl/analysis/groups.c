// SPDX-License-Identifier: GPL-2.0
/* Groups threads by name and entry function, and labels the groups. */
#include "analysis/groups.h"

#include <string.h>

#include "analysis/stack_owners.h"
#include "profile/names.h"
#include "profile/pattern.h"
#include "profile/timeline.h"

/* A thread is this busy if it would be news by itself. */
#define BUSY_CPU_SHARE 0.25
#define BUSY_WAIT_SHARE 0.1

#define MAX_ENTRY_LENGTH 32

const char main_entry[] = "main";

/* The threads of one role together. */
struct role_load {
	struct role key;
	struct thread_load load;
	bool any_busy;
};

/*
 * The outermost frame that is not the runtime's, if it has a name. Frames
 * further in come and go with the moment at which the thread is sampled.
 */
static const char *find_entry(const struct profile *p, u32 id,
			      const u32 *outermost)
{
	const struct thread *thread = profile_thread(p, id);

	if (thread_process(p, id)->kernel)
		return NULL;
	if (thread->tid == thread->tgid)
		return main_entry;
	for (u32 i = 0; i < thread->runs->len; i++) {
		const struct stored_run *run =
			&g_array_index(thread->runs, struct stored_run, i);
		const struct frame *frame =
			profile_frame(p, outermost[run->user_stack]);

		if (run->quality == STACK_WHOLE && outermost[run->user_stack])
			return frame->named ? frame->name : NULL;
	}
	return NULL;
}

static void find_entries(struct groups *groups)
{
	const struct profile *p = groups->sel->profile;
	g_autofree u32 *outermost = g_new0(u32, p->stacks->len);

	for (u32 id = 1; id < p->stacks->len; id++) {
		const struct stack *stack = profile_stack(p, id);

		outermost[id] = outermost[stack->caller];
		if (!outermost[id] && groups_own_stack(groups, id) == id)
			outermost[id] = stack->frame;
	}
	for (u32 id = 1; id < p->threads->len; id++) {
		if (!profile_thread(p, id)->outside)
			groups->entries[id] = find_entry(p, id, outermost);
	}
}

static struct role last_role(struct groups *groups, u32 thread)
{
	return groups_role(groups, thread,
			   thread_name_at(groups->sel->profile, thread,
					  UINT64_MAX));
}

static bool has_whole_stack(const struct thread *thread)
{
	for (u32 i = 0; i < thread->runs->len; i++) {
		if (g_array_index(thread->runs, struct stored_run, i).quality ==
		    STACK_WHOLE)
			return true;
	}
	return false;
}

/* A thread whose start was never seen joins its namesakes, if they agree. */
static void guess_entries(struct groups *groups)
{
	const struct profile *p = groups->sel->profile;
	g_autoptr(GHashTable) by_stem = g_hash_table_new(NULL, NULL);

	for (u32 id = 1; id < p->threads->len; id++) {
		const struct thread *thread = profile_thread(p, id);
		struct role role = last_role(groups, id);
		void *entry = (void *)role.entry;

		if (!entry || thread->tid == thread->tgid)
			continue;
		if (g_hash_table_contains(by_stem, role.stem) &&
		    g_hash_table_lookup(by_stem, role.stem) != entry)
			entry = NULL;
		g_hash_table_insert(by_stem, (void *)role.stem, entry);
	}
	for (u32 id = 1; id < p->threads->len; id++) {
		const struct thread *thread = profile_thread(p, id);

		if (!thread->outside && !groups->entries[id] &&
		    !has_whole_stack(thread))
			groups->entries[id] =
				g_hash_table_lookup(by_stem,
						    last_role(groups, id).stem);
	}
}

/*
 * A role is split in two only if one of its threads is busy. Otherwise chance
 * would decide on which side of the line each thread of a light pool fell.
 */
static void find_idle_threads(struct groups *groups)
{
	const struct profile *p = groups->sel->profile;
	struct intern *roles __destroy(intern) =
		intern_create_for(struct role_load);
	g_autofree u32 *role_ids = g_new0(u32, p->threads->len);

	for (u32 id = 1; id < p->threads->len; id++) {
		struct role role = last_role(groups, id);
		struct thread_load load;
		struct role_load *sum;

		if (profile_thread(p, id)->outside)
			continue;
		load = selection_load(groups->sel, id);
		groups->idle[id] = load_is_quiet(load);
		role_ids[id] = intern_add(roles, &role);
		sum = intern_at(roles, role_ids[id]);
		sum->load.samples += load.samples;
		sum->load.on_cpu += load.on_cpu;
		sum->load.held_up += load.held_up;
		sum->any_busy |=
			share_of(load.on_cpu, load.samples) >= BUSY_CPU_SHARE ||
			share_of(load.held_up, load.samples) >= BUSY_WAIT_SHARE;
	}
	for (u32 id = 1; id < p->threads->len; id++) {
		const struct role_load *sum = intern_at(roles, role_ids[id]);

		if (!sum->any_busy)
			groups->idle[id] = load_is_quiet(sum->load);
	}
}

static const char *stem_of(struct groups *groups, const char *name)
{
	size_t length = strlen(name);
	g_autofree char *stem = NULL;

	while (length > 1 && g_ascii_isdigit(name[length - 1]))
		length--;
	stem = g_strndup(name, length);
	return g_string_chunk_insert_const(groups->stem_texts, stem);
}

/* "php-3" is one of a pool, but "cc1" is another program than "cc". */
static const char *program_named(struct groups *groups, const char *name)
{
	const char *stem = stem_of(groups, name);

	if (*stem && g_ascii_isalpha(stem[strlen(stem) - 1]))
		return g_string_chunk_insert_const(groups->stem_texts, name);
	return stem;
}

static const char *program_of(struct groups *groups, u32 thread)
{
	const struct profile *p = groups->sel->profile;
	const char **program =
		&groups->programs[profile_thread(p, thread)->process];

	if (!*program)
		*program = program_named(groups, thread_process(p, thread)->name);
	return *program;
}

struct role groups_role(struct groups *groups, u32 thread, u32 name)
{
	const struct profile *p = groups->sel->profile;
	const struct thread *t = profile_thread(p, thread);
	struct role role = { .entry = groups->entries[thread] };

	if (!groups->stems[name])
		groups->stems[name] = stem_of(groups, thread_label(p, name));
	role.stem = groups->stems[name];
	if (p->session.scope != SCOPE_PROCESSES) {
		/* Before an exec, a process is still the program that forked it. */
		if (t->tid == t->tgid)
			role.stem = program_named(groups, thread_label(p, name));
		role.program = t->tid == t->tgid ? role.stem :
						   program_of(groups, thread);
		if (!strcmp(thread_label(p, name), role.program))
			role.stem = role.program;
		role.cgroup = thread_process(p, thread)->cgroup;
	}
	return role;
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

static void add_process(struct group *group, const struct profile *p, u32 thread)
{
	const struct process_info *process = thread_process(p, thread);

	if (!group->nr_threads) {
		group->process = profile_thread(p, thread)->process;
		group->process_name = process->name;
		group->cgroup = *process->cgroup ? process->cgroup : NULL;
		group->kernel = process->kernel;
	}
	if (group->process != profile_thread(p, thread)->process)
		group->process = 0;
	if (group->process_name != process->name)
		group->process_name = NULL;
	if (group->cgroup != process->cgroup)
		group->cgroup = NULL;
}

static void add_run(struct groups *groups, const struct run_cursor *cursor)
{
	const struct profile *p = groups->sel->profile;
	const struct run *run = &cursor->run;
	const char *name = thread_label(p, run->name);
	struct group *group = groups_find(groups, run);
	struct tally tally = tally_of(cursor);

	if (!group->nr_threads)
		group->name = name;
	else if (group->name != name)
		group->name = NULL;
	if (group->last_thread != run->thread)
		add_process(group, p, run->thread);
	group->nr_threads += group->last_thread != run->thread;
	group->last_thread = run->thread;

	tally_add(&group->tally, &tally);
	tally_add(&groups->all, &tally);
	if (run->state != STATE_LOST)
		groups->qualities[run->quality] += run->count;
	if (groups_in_softirq(groups, &cursor->whole)) {
		group->softirq += run->count;
		groups->softirq += run->count;
	}
	if (run_is_throttled(run))
		tally_add(&group->throttled, &tally);
	if (run_awaits_work(groups->sel->idle, &cursor->whole))
		group->awaiting += run->count;
}

static int compare_groups(const void *a, const void *b)
{
	const struct group *x = *(void *const *)a, *y = *(void *const *)b;

	return descending(y->key.idle, x->key.idle) ?:
		       descending(x->tally.samples - x->awaiting, y->tally.samples - y->awaiting) ?:
		       descending(x->tally.samples, y->tally.samples);
}

/* Of a long name, the scopes nearest to the function say most. */
static void append_entry(GString *label, const char *entry)
{
	struct bare_name name = { entry, function_name_length(entry) };
	const char *lambda = strstr(entry, "()::{lambda");
	const char *scope;

	if (lambda)
		name.length = lambda - entry;
	while (name.length > MAX_ENTRY_LENGTH &&
	       (scope = memmem(name.text, name.length, "::", 2))) {
		name.length -= scope + 2 - name.text;
		name.text = scope + 2;
	}
	g_string_append_printf(label, " (%.*s)", (int)name.length, name.text);
}

static bool has_busy_twin(const struct groups *groups, const struct role *role)
{
	struct group_key busy = { .role = *role };

	return intern_find(groups->table, &busy);
}

/* The groups that one name would stand for. */
struct namesakes {
	struct namesakes_key {
		const char *stem;
		const char *program;
	} key;
	const struct role *first;
	bool entries_differ;
	bool cgroups_differ;
};

static struct namesakes *namesakes_of(struct intern *table,
				      const struct role *role)
{
	return intern_entry(table, &(struct namesakes_key){ role->stem,
							    role->program });
}

static char *label_of(const struct groups *groups, const struct group *group,
		      const struct namesakes *namesakes)
{
	const struct role *role = &group->key.role;
	GString *label = g_string_new(NULL);

	if (groups->many_programs && role->program != role->stem)
		g_string_printf(label,
				"%s:", group->process_name ?: role->program);
	g_string_append(label, group->name ?: role->stem);
	if (!group->name)
		g_string_append_c(label, '*');
	if (role->entry && namesakes->entries_differ)
		append_entry(label, role->entry);
	if (group->cgroup && namesakes->cgroups_differ) {
		g_autofree char *last = g_path_get_basename(group->cgroup);

		g_string_append_printf(label, " [%.*s]", MAX_ENTRY_LENGTH, last);
	}
	if (group->key.idle && has_busy_twin(groups, role))
		g_string_append(label, " (idle)");
	return g_string_free(label, FALSE);
}

/* A label has more than the name only if another group has that name too. */
static void label_groups(struct groups *groups)
{
	struct intern *table __destroy(intern) =
		intern_create_for(struct namesakes);

	for (u32 i = 0; i < groups->ranked->len; i++) {
		const struct group *group = groups->ranked->pdata[i];
		const struct role *role = &group->key.role;
		struct namesakes *namesakes = namesakes_of(table, role);

		namesakes->first = namesakes->first ?: role;
		namesakes->entries_differ |= role->entry !=
					     namesakes->first->entry;
		namesakes->cgroups_differ |= role->cgroup !=
					     namesakes->first->cgroup;
	}
	for (u32 i = 0; i < groups->ranked->len; i++) {
		struct group *group = groups->ranked->pdata[i];

		group->label = label_of(groups, group,
					namesakes_of(table, &group->key.role));
	}
}

static void add_runs(struct groups *groups)
{
	const struct profile *p = groups->sel->profile;
	g_autofree bool *counted = g_new0(bool, p->processes->len);
	const char *program = NULL;
	u32 last_thread = 0;

	for_each_run(groups->sel, cursor) {
		u32 thread = cursor.run.thread;
		u32 process = profile_thread(p, thread)->process;

		add_run(groups, &cursor);
		if (thread == last_thread)
			continue;
		last_thread = thread;
		groups->nr_threads++;
		groups->nr_processes += !counted[process] &&
					!profile_process(p, process)->kernel;
		groups->any_kernel |= profile_process(p, process)->kernel;
		counted[process] = true;
		program = program ?: program_of(groups, thread);
		groups->many_programs |= p->session.scope != SCOPE_PROCESSES &&
					 program != program_of(groups, thread);
	}
}

struct groups *groups_create(const struct selection *sel)
{
	const struct profile *p = sel->profile;
	struct groups *groups = g_new0(struct groups, 1);

	groups->sel = sel;
	groups->table = intern_create_for(struct group);
	groups->stem_texts = g_string_chunk_new(1024);
	groups->stems = g_new0(const char *, p->strings->len);
	groups->entries = g_new0(const char *, p->threads->len);
	groups->idle = g_new0(bool, p->threads->len);
	groups->own_stacks = own_stacks_of(p);
	groups->softirq_stacks = softirq_stacks_of(p);
	groups->programs = g_new0(const char *, p->processes->len);
	find_entries(groups);
	guess_entries(groups);
	find_idle_threads(groups);
	add_runs(groups);
	groups->ranked = intern_sorted(groups->table, compare_groups);
	label_groups(groups);
	return groups;
}

void groups_destroy(struct groups *groups)
{
	for (u32 i = 0; i < groups->ranked->len; i++)
		g_free(((struct group *)groups->ranked->pdata[i])->label);
	g_ptr_array_unref(groups->ranked);
	g_free(groups->programs);
	g_free(groups->softirq_stacks);
	g_free(groups->own_stacks);
	g_free(groups->idle);
	g_free(groups->entries);
	g_free(groups->stems);
	g_string_chunk_free(groups->stem_texts);
	intern_destroy(groups->table);
	g_free(groups);
}
