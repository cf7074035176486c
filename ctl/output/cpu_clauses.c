// SPDX-License-Identifier: GPL-2.0
/* Says where a busy group runs, or who has the CPU that it wants. */
#include "output/cpu_clauses.h"

#include <string.h>

#include "output/phrases.h"
#include "output/screen.h"
#include "profile/pattern.h"
#include "profile/timeline.h"

#define MIN_FUNCTION_SHARE 0.1
#define MIN_UNNAMED_SHARE 0.5
#define MIN_KERNEL_SHARE 0.25
/* Of the machine's CPUs. */
#define SATURATED 0.8

/* ", 80% of that", which a snapshot leaves out if it is all. */
static void say_part(struct sentence *s, const char *joint, double share)
{
	if (share < 1 || !s->instant)
		say(s, ", %s%s of that", joint, word_percent(share).text);
}

static void say_function(struct sentence *s, const struct hot_spot *spot)
{
	if (!spot->frame->object ||
	    spot->share < (spot->frame->named ? MIN_FUNCTION_SHARE :
						MIN_UNNAMED_SHARE))
		return;
	say_part(s, "", spot->share);
	say(s, " %s %.*s", spot->under ? "under" : "in",
	    function_name_length(spot->frame->name), spot->frame->name);
}

static void say_running(struct sentence *s, const struct finding *f)
{
	const struct hot_spot *spot = &f->spot;
	g_autofree char *limit = f->limit ? limit_text(s->profile, f->limit) :
					    NULL;

	say(s, "running");
	if (spot->kernel_share < MOSTLY_IN_KERNEL)
		say_function(s, spot);
	if (spot->kernel_share < MIN_KERNEL_SHARE)
		return;
	say_part(s, spot->kernel_share < MOSTLY_IN_KERNEL ? "and " : "",
		 spot->kernel_share);
	say(s, " in the kernel");
	if (spot->kind && spot->kind->traits & WAIT_LOCK)
		say(s, ", some of it %s", spot->kind->text);
	else if (spot->kind)
		say(s, ", in %s", spot->kind->text);
	else if (spot->kernel_frame->named)
		say(s, ", most of all in %s", spot->kernel_frame->name);
	if (spot->syscall && !(spot->kind && spot->kind->traits & WAIT_SYSTEM))
		say(s, " under %s", profile_string(s->profile, spot->syscall));
	if (limit)
		say(s, ", limited by %s", limit);
}

static void say_softirqs(struct sentence *s, const struct finding *f)
{
	double share = share_of(f->group->softirq, f->samples);

	if (share >= MIN_FUNCTION_SHARE)
		say(s,
		    "; but %s of that time goes to softirqs that run on its CPU",
		    word_percent(share).text);
}

static void say_spinning(struct sentence *s, const struct hot_spot *spot)
{
	say(s, "%s that %s takes", spot->kind->text, spot->kernel_frame->name);
	if (spot->syscall)
		say(s, " under %s", profile_string(s->profile, spot->syscall));
}

static void say_queueing(struct sentence *s, const struct verdict *verdict,
			 const struct finding *f)
{
	const struct profile *p = s->profile;
	struct fact_set facts = run_facts(p, &f->spot.latest);
	double cpus =
		share_of(s->groups->all.states[STATE_RUNNING], verdict->ticks);

	say(s, "ready to run, without a CPU");
	if (facts_competitor(facts))
		say_competitor(s, facts);
	else if (p->session.nr_cpus && cpus >= SATURATED * p->session.nr_cpus)
		say(s,
		    ", while the target's own threads fill the machine's %u CPU%s",
		    p->session.nr_cpus, plural(p->session.nr_cpus));
	else if (!f->limit)
		say_function(s, &f->spot);
	if (f->limit)
		say(s, "; its affinity allows only CPU%s %s",
		    strpbrk(profile_string(p, f->limit->detail), ",-") ? "s" : "",
		    profile_string(p, f->limit->detail));
}

void say_cpu_use(struct sentence *s, const struct verdict *verdict,
		 const struct finding *f)
{
	if (f->state != STATE_RUNNING) {
		say_queueing(s, verdict, f);
		return;
	}
	if (f->kind == VERDICT_WAITING)
		say_spinning(s, &f->spot);
	else
		say_running(s, f);
	say_softirqs(s, f);
}
