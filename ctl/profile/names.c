// SPDX-License-Identifier: GPL-2.0
/* Tables of names, and the description of a run. */
#include "profile/names.h"

#include "profile/pattern.h"

const char *const state_names[NR_STATES] = {
	[STATE_RUNNING] = "running",
	[STATE_RUNNABLE] = "runnable",
	[STATE_SLEEPING] = "sleeping",
	[STATE_UNINTERRUPTIBLE] = "uninterruptible",
	[STATE_STOPPED] = "stopped",
	[STATE_LOST] = "lost",
};

const char *const quality_names[NR_STACK_QUALITIES] = {
	[STACK_NONE] = "none",
	[STACK_WHOLE] = "whole",
	[STACK_CAPPED] = "capped",
	[STACK_TRUNCATED] = "truncated",
	[STACK_UNREADABLE] = "unreadable",
};

const char *const waker_kind_names[NR_WAKER_KINDS] = {
	[WAKER_UNKNOWN] = "unknown",
	[WAKER_THREAD] = "thread",
	[WAKER_TIMER] = "timer",
	[WAKER_INTERRUPT] = "interrupt",
};

const char *thread_label(const struct profile *profile, u32 name)
{
	const char *text = profile_string(profile, name);

	return *text ? text : "[unnamed]";
}

static void add_word(GString *text, const char *word)
{
	if (text->len && *word)
		g_string_append_c(text, ' ');
	g_string_append(text, word);
}

const char *run_kernel_site(const struct profile *p, const struct run *run)
{
	if (!state_is_blocked(run->state))
		return "";
	for_each_caller(p, at,
			recognise_kernel_caller(p->recogniser, run->kernel_stack)) {
		if (!frame_is_plumbing(p, profile_leaf(p, at)))
			return profile_leaf(p, at)->name;
	}
	return "";
}

static void add_call(const struct profile *p, GString *text, const struct run *run)
{
	const struct resource *resource = profile_resource(p, run->resource);
	const char *kind = resource_kind_names[resource->kind];
	const char *syscall = profile_string(p, run->syscall);

	switch (resource->kind) {
	case RESOURCE_OTHER:
		add_word(text, *syscall ? syscall : run_kernel_site(p, run));
		break;
	case RESOURCE_FILE:
	case RESOURCE_POLL:
	case RESOURCE_TIMER:
	case RESOURCE_SIGNAL:
		/* The system call says more than the kind does. */
		add_word(text, *syscall ? syscall : kind);
		break;
	case RESOURCE_SOCKET:
		add_word(text, syscall);
		/* Its name begins with its protocol. */
		if (!*resource->name)
			add_word(text, kind);
		break;
	case RESOURCE_PIPE:
	case RESOURCE_CHILD:
		add_word(text, syscall);
		if (!g_str_has_prefix(resource->name, kind))
			add_word(text, kind);
		break;
	case RESOURCE_JOIN:
		add_word(text,
			 g_ascii_isdigit(*resource->name) &&
					 !g_str_has_prefix(resource->name, "0x") ?
				 "join of thread" :
				 kind);
		break;
	case RESOURCE_PAGE_FAULT:
		add_word(text, "page fault");
		break;
	case RESOURCE_BLOCK_IO:
	case RESOURCE_FROZEN_FS:
	case RESOURCE_RECLAIM:
		add_word(text,
			 *syscall || !run->user_stack ? syscall : "page fault");
		break;
	case RESOURCE_FREEZER:
		break;
	default:
		add_word(text, kind);
	}
}

char *run_subject(const struct profile *p, const struct run *run)
{
	const struct wait_kind *kind = run_kind(run);
	GString *text = g_string_new(NULL);

	if (kind->traits & (WAIT_THING | WAIT_NAMELESS))
		add_word(text, kind->text);
	else
		add_call(p, text, run);
	if (run->flags & (RUN_READER | RUN_WRITER))
		add_word(text, run->flags & RUN_WRITER ? "(write)" : "(read)");
	if (!(kind->traits & WAIT_NAMELESS))
		add_word(text, profile_resource(p, run->resource)->name);
	return g_string_free(text, FALSE);
}

char *run_describe(const struct profile *p, const struct run *run)
{
	const struct wait_kind *kind = run_kind(run);
	g_autofree char *subject = run_subject(p, run);

	if (!(kind->traits & WAIT_SYSTEM) || kind->traits & WAIT_THING ||
	    (*subject && g_str_has_suffix(kind->text, subject)))
		return g_steal_pointer(&subject);
	if (!*subject || run->state == STATE_STOPPED)
		return g_strdup(kind->text);
	return g_strdup_printf("%s (%s)", subject, kind->text);
}
