// SPDX-License-Identifier: GPL-2.0
/* Says how bad a root cause is, how many tasks it holds up, what it is, and who they are. */
#include "output/cause_clauses.h"

#include "output/phrases.h"
#include "output/screen.h"
#include "profile/names.h"
#include "profile/timeline.h"

#define WHOLLY 0.95
#define MAX_PROGRAMS 3

struct program_count {
	const char *key;
	u32 count;
	bool kernel;
};

static char *task_text(const struct profile *p, u32 thread)
{
	return thread_text(p, profile_thread(p, thread)->tid,
			   thread_name_at(p, thread, UINT64_MAX));
}

static bool is_of_one_process(const struct task_set *set)
{
	return set->nr_processes == 1 && !set->nr_kernel;
}

char *tasks_text(const struct profile *p, const struct task_set *set)
{
	const struct process_info *first =
		thread_process(p, set->threads->len ?
					  g_array_index(set->threads, u32, 0) :
					  0);
	u32 users = set->threads->len - set->nr_kernel;
	GString *text;

	if (set->threads->len == 1)
		return task_text(p, g_array_index(set->threads, u32, 0));
	if (is_of_one_process(set))
		return g_strdup_printf("%s threads of %s/%u",
				       word_number(users).text, first->name,
				       first->tgid);
	text = g_string_new(NULL);
	if (users)
		g_string_printf(text, "%s task%s in %s process%s",
				word_number(users).text, plural(users),
				word_number(set->nr_processes).text,
				set->nr_processes == 1 ? "" : "es");
	if (set->nr_kernel)
		g_string_append_printf(text, "%s%s kernel thread%s",
				       users ? " and " : "",
				       word_number(set->nr_kernel).text,
				       plural(set->nr_kernel));
	return g_string_free(text, FALSE);
}

static int compare_counts(const void *a, const void *b)
{
	const struct program_count *x = *(void *const *)a, *y = *(void *const *)b;

	return descending(x->count, y->count) ?: x->kernel - y->kernel;
}

char *programs_text(const struct profile *p, const struct task_set *set, u32 most)
{
	struct intern *counts __destroy(intern) =
		intern_create_for(struct program_count);
	g_autoptr(GPtrArray) shown = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) ranked = NULL;

	for (u32 i = 0; i < set->threads->len; i++) {
		u32 thread = g_array_index(set->threads, u32, i);
		const struct process_info *process = thread_process(p, thread);
		const char *name =
			is_of_one_process(set) ?
				profile_string(p, thread_name_at(p, thread,
								 UINT64_MAX)) :
				process->name;
		struct program_count *program = intern_entry(counts, &name);

		program->kernel = process->kernel;
		program->count++;
	}
	ranked = intern_sorted(counts, compare_counts);
	for (u32 i = 0; i < MIN(ranked->len, most); i++) {
		const struct program_count *program = ranked->pdata[i];
		const char *name = *program->key ? program->key :
						   thread_label(p, 0);

		g_ptr_array_add(shown, program->count > 1 ?
					       g_strdup_printf("%s x%u", name,
							       program->count) :
					       g_strdup(name));
	}
	return list_text(shown, ranked->len, " and ");
}

char *task_set_line(const struct profile *p, const char *what,
		    const struct task_set *set, u32 most)
{
	g_autofree char *tasks = tasks_text(p, set);
	g_autofree char *programs = NULL;

	if (!set->threads->len)
		return NULL;
	if (!most || set->threads->len == 1)
		return g_strdup_printf("%s: %s", what, tasks);
	programs = programs_text(p, set, most);
	return g_strdup_printf("%s: %s (%s)", what, tasks, programs);
}

static bool is_one(const struct root_cause *cause)
{
	return cause->tasks.threads->len == 1;
}

static void say_opening(struct sentence *s, const struct root_cause *cause,
			bool first)
{
	if (cause->severity == SEVERITY_STUCK)
		say(s, "%s for %s%s", first ? "Stuck" : "Also stuck",
		    cause->old ? "about " : "",
		    word_duration(cause->age_ns).text);
	else if (!first)
		say(s, "Also");
	else if (cause->kind == CAUSE_CPU)
		say(s, "Queueing for a CPU");
	else if (cause->kind == CAUSE_LIMIT || run_is_throttled(&cause->waiter))
		say(s, "Throttled");
	else if (cause->waiter.state == STATE_STOPPED)
		say(s, "Stopped");
	else
		say(s, s->instant ? "Just now waiting" : "Waiting");
}

static void say_tasks(struct sentence *s, const struct root_cause *cause,
		      u64 ticks)
{
	const struct task_set *set = &cause->tasks;
	double load = share_of(set->samples, ticks);
	g_autofree char *who =
		is_one(cause) ? run_thread_text(s->profile, &cause->waiter) :
				tasks_text(s->profile, set);

	say(s, "%s", who);
	if (load >= WHOLLY * set->threads->len ||
	    cause->severity == SEVERITY_STUCK)
		return;
	if (is_one(cause))
		say(s, ", for %s of the time,", word_percent(load).text);
	else
		say(s, ", %.1f at a time,", load);
}

static void say_verb(struct sentence *s, const struct root_cause *cause,
		     const char *one, const char *many)
{
	say(s, " %s ", is_one(cause) ? one : many);
}

static void say_device(struct sentence *s, const struct root_cause *cause)
{
	const struct profile *p = s->profile;
	const struct run *run = &cause->root.whole;
	const struct fact_record *device = cause->device;
	const char *awaited = run_kind(run)->text;
	g_autofree char *name = device_text(p, device);

	if (cause->key.wait_kind) {
		say_verb(s, cause, "waits on", "wait on");
		say(s, "frozen file system %s",
		    profile_string(p, device->scope ?: device->name));
		return;
	}
	say_verb(s, cause, "waits for", "wait for");
	if (awaited && !cause->mixed)
		say(s, "%s on ", awaited);
	say(s, "%s", name);
	if (device->detail)
		say(s, ", which is %s", profile_string(p, device->detail));
	if (awaited && cause->mixed)
		say(s, ", longest of all for %s", awaited);
	say_competitor(s, run_facts(p, run));
}

static void say_limit(struct sentence *s, const struct root_cause *cause)
{
	g_autofree char *limit = limit_text(s->profile, cause->root.fact);

	say_verb(s, cause, "is limited by", "are limited by");
	say(s, "%s", limit);
}

static void say_cpu(struct sentence *s, const struct root_cause *cause,
		    const struct cpu_rival *rival)
{
	const struct group *group = rival->group;

	say_verb(s, cause, "is ready", "are ready");
	say(s, "to run, without a CPU");
	if (!group)
		return;
	if (group->nr_threads == 1)
		say(s, ", while %s/%u has", group->label,
		    profile_thread(s->profile, group->last_thread)->tid);
	else
		say(s, ", while %s \"%s\" %s have",
		    word_number(group->nr_threads).text, group->label,
		    group_is_main(group) ? "processes" : "threads");
	say(s, " %s of ", word_percent(rival->share).text);
	if (rival->nr_cpus == 1)
		say(s, "CPU %u", rival->first_cpu);
	else
		say(s, "those %u CPUs", rival->nr_cpus);
}

/* " holds mutex db_lock and", to go between "which" and "is". */
static void say_relation(struct sentence *s, const struct root_cause *cause)
{
	struct run from;
	struct edge edge = root_cause_last_edge(s->groups->sel, cause, &from);
	const struct wait_kind *kind = run_kind(&from);
	const char *name = profile_resource(s->profile, from.resource)->name;
	g_autofree char *subject = run_subject(s->profile, &from);

	if (edge.relation == RELATION_HELD || edge.relation == RELATION_PROBABLY) {
		say(s, " %sholds ",
		    edge.relation == RELATION_HELD ? "" : "probably ");
		if (kind->traits & WAIT_THING || !kind->text)
			say(s, "%s and", subject);
		else
			say(s, "%s%s%s and", kind->text, *name ? " on " : "",
			    name);
	} else if (edge.relation == RELATION_PEER &&
		   kind->finders & FIND_FUSE_SERVER) {
		const struct fact_record *mount =
			fact_first(run_facts(s->profile, &from), FACT_DEVICE);

		say(s, " serves the FUSE mount%s%s and", mount ? " " : "",
		    mount ? profile_string(s->profile, mount->scope) : "");
	} else if (edge.relation == RELATION_PEER && edge.fact->name) {
		say(s, " is at the other end of %s and",
		    profile_string(s->profile, edge.fact->name));
	} else if (kind->traits & WAIT_LOCK) {
		say(s, " hands on %s and", subject);
	}
}

static void say_own_wait(struct sentence *s, const struct root_cause *cause)
{
	const struct run *run = &cause->root.whole;
	const struct thread_ref *other = &cause->root.unsampled;
	g_autofree char *who = thread_text(s->profile, other->tid, other->name);

	say_run(s, run, run, run_awaits_work(s->groups->sel->idle, run));
	if (other->tid)
		say(s, ", for %s", who);
	else if (run_kind(run)->traits & WAIT_LOCK)
		say(s, ", whose holder is unknown");
	else if (cause->key.name && *cause->key.name == '/')
		say(s, " in cgroup %s", cause->key.name);
}

static void say_thread(struct sentence *s, const struct root_cause *cause)
{
	const struct run *root = &cause->root.whole;
	g_autofree char *who = run_thread_text(s->profile, root);

	say_verb(s, cause, "waits for", "wait for");
	say(s, "%s%s, which", who,
	    cause->root.hops > 1 ? ", through others" : "");
	say_relation(s, cause);
	say(s, " is ");
	say_own_wait(s, cause);
}

/* The tasks' files and call sites differ, so only the kind of wait is named. */
static void say_common_wait(struct sentence *s, const struct root_cause *cause)
{
	const struct run *run = &cause->root.whole;
	const struct wait_kind *kind = run_kind(run);

	if (is_one(cause) || cause->kind == CAUSE_THREAD ||
	    !(kind->traits & (WAIT_SYSTEM | WAIT_OF_CALLER)) ||
	    run->state == STATE_STOPPED || run_is_throttled(run)) {
		say_verb(s, cause, "is", "are");
		say_own_wait(s, cause);
	} else if (kind->traits & WAIT_SYSTEM) {
		say(s, " wait for %s", kind->text);
	} else {
		say(s, " wait%s%s in the kernel's %s", kind->text ? " for " : "",
		    kind->text ?: "", run_kernel_site(s->profile, run));
	}
}

void say_root_cause(struct sentence *s, const struct verdict *verdict,
		    const struct root_cause *cause, bool first)
{
	g_autofree char *programs =
		programs_text(s->profile, &cause->tasks,
			      s->brevity == SAY_ALL ? MAX_PROGRAMS : 1);

	say_opening(s, cause, first);
	say(s, ": ");
	say_tasks(s, cause, verdict->ticks);
	if (cause->kind == CAUSE_DEVICE)
		say_device(s, cause);
	else if (cause->kind == CAUSE_LIMIT)
		say_limit(s, cause);
	else if (cause->kind == CAUSE_CPU)
		say_cpu(s, cause, &verdict->causes->rival);
	else if (cause->kind == CAUSE_THREAD && cause->root.hops)
		say_thread(s, cause);
	else
		say_common_wait(s, cause);
	if (!is_one(cause))
		say(s, "; they are %s", programs);
}

void say_interrupts(struct sentence *s, struct interrupt_load load)
{
	u32 cpus = s->profile->session.nr_cpus;

	say(s, "of the %u CPU%s, softirqs take %.1f and hard interrupts %.1f",
	    cpus, plural(cpus), load.softirq, load.hardirq);
	if (load.steal >= 0.05)
		say(s, ", and the hypervisor keeps %.1f", load.steal);
}
