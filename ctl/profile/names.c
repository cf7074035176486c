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

static void add_word(GString *text, const char *word)
{
	if (text->len && *word)
		g_string_append_c(text, ' ');
	g_string_append(text, word);
}

/* The kernel function that a blocked run is in, past the scheduler. */
static const char *blocked_in(const struct profile *p, const struct run *run)
{
	for_each_caller(p, at,
			state_is_blocked(run->state) ? run->kernel_stack : 0) {
		if (!frame_is_plumbing(p, profile_leaf(p, at)))
			return profile_leaf(p, at)->name;
	}
	return "";
}

char *run_describe(const struct profile *p, const struct run *run)
{
	const struct resource *resource = profile_resource(p, run->resource);
	const char *kind = resource_kind_text(resource->kind);
	const char *syscall = profile_string(p, run->syscall);
	GString *text = g_string_new(NULL);
	bool disk = false;

	switch (resource->kind) {
	case RESOURCE_OTHER:
		add_word(text, *syscall ? syscall : blocked_in(p, run));
		break;
	case RESOURCE_BLOCK_IO:
		disk = *syscall;
		add_word(text, disk ? syscall : kind);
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
	default:
		add_word(text, kind);
	}
	if (run->flags & (RUN_READER | RUN_WRITER))
		add_word(text, run->flags & RUN_WRITER ? "(write)" : "(read)");
	add_word(text, resource->name);
	if (disk)
		add_word(text, "(block I/O)");
	return g_string_free(text, FALSE);
}
