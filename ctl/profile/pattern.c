// SPDX-License-Identifier: GPL-2.0
#include "profile/pattern.h"

#include <fnmatch.h>
#include <string.h>

static const char *const runtime_objects[] = {
	"libc.so",  "libc-2.",	 "libpthread", "libm.so",
	"librt.so", "ld-linux",	 "ld-musl",    "libstdc++.",
	"libc++.",  "libgcc_s.", "libc.musl",  NULL,
};

/* For code that is inlined or statically linked. */
static const char *const runtime_files[] = {
	"/usr/include/", "/usr/lib/gcc/", "/rustc/",
	"library/std/",	 "library/core/", "../sysdeps/",
	"./sysdeps/",	 "./nptl/",	  NULL,
};

static const char *const runtime_functions[] = {
	"runtime.",   "runtime/",    "syscall.", "internal/",
	"sync.",      "std::",	     "core::",	 "__libc_",
	"__GI_",      "__futex",     "__lll_",	 "pthread_",
	"__pthread_", "___pthread_", "_start",	 NULL,
};

/* Parts of the names of slow paths in locks that are not the C library's. */
static const char *const lock_functions[] = {
	"::lock_contended", /* Rust */
	"::read_contended",
	"::write_contended",
	"::lock_slow", /* parking_lot */
	"Mutex::LockSlow", /* Abseil */
	"ObjectMonitor::enter", /* Java */
	"take_gil", /* Python */
	"PyEval_RestoreThread",
	"LWLockAcquire", /* PostgreSQL */
	"ProcSleep",
	NULL,
};

/* Frames that every wait, or every system call, has. */
static const char *const kernel_plumbing[] = {
	"__schedule",
	"schedule",
	"schedule_timeout*",
	"schedule_preempt_disabled",
	"schedule_hrtimeout*",
	"context_switch",
	"__schedule_loop",
	"finish_task_switch*",
	"entry_SYS*",
	"entry_INT80*",
	"do_syscall_*",
	"x64_sys_call",
	"ia32_sys_call",
	"do_fast_syscall_32",
	"__do_fast_syscall_32",
	"el0*",
	"do_el0_svc",
	"invoke_syscall",
	"__switch_to*",
	"ret_from_fork*",
	"asm_exc_*",
	"try_to_wake_up",
	"wake_up_*",
	"__wake_up*",
	"*_wake_function",
	NULL,
};

bool pattern_matches(const char *pattern, const char *name)
{
	return !strcmp(pattern, name) || !fnmatch(pattern, name, 0);
}

bool pattern_matches_function(const char *pattern, const struct frame *frame)
{
	size_t length = strlen(pattern);

	if (!strncmp(frame->name, pattern, length) &&
	    (frame->name[length] == '(' ||
	     g_str_has_prefix(frame->name + length, " [")))
		return true;
	return pattern_matches(pattern, frame->name);
}

bool *frames_matching(const struct profile *p, const char *option,
		      const char *const *patterns, size_t count)
{
	bool *matches = g_new0(bool, p->frames->len);

	for (size_t i = 0; i < count; i++) {
		bool found = false;

		for (u32 id = 1; id < p->frames->len; id++) {
			if (pattern_matches_function(patterns[i],
						     profile_frame(p, id))) {
				matches[id] = true;
				found = true;
			}
		}
		if (!found)
			warning("%s '%s' matches no function in the recording",
				option, patterns[i]);
	}
	return matches;
}

int function_name_length(const char *name)
{
	const char *at = strrchr(name, ')');
	int depth = 0;

	/* Go's "main.(*T).run" has brackets, but no parameters. */
	if (!at || (at[1] && at[1] != ' '))
		return (int)strlen(name);
	for (; at > name; at--) {
		depth += (*at == ')') - (*at == '(');
		if (!depth)
			return (int)(at - name);
	}
	return (int)strlen(name);
}

static bool has_any_prefix(const char *text, const char *const *prefixes)
{
	while (*prefixes && !g_str_has_prefix(text, *prefixes))
		prefixes++;
	return *prefixes;
}

bool frame_is_runtime(const struct profile *p, const struct frame *frame)
{
	const struct object *object = profile_object(p, frame->object);

	return object->kind == OBJECT_VDSO ||
	       has_any_prefix(object->name, runtime_objects) ||
	       has_any_prefix(frame->file, runtime_files) ||
	       has_any_prefix(frame->name, runtime_functions);
}

bool frame_is_plumbing(const struct profile *p, const struct frame *frame)
{
	const char *const *pattern = kernel_plumbing;

	if (!frame->kernel)
		return frame_is_runtime(p, frame);
	while (*pattern && !pattern_matches(*pattern, frame->name))
		pattern++;
	return *pattern;
}

bool frame_is_helper(const struct frame *frame)
{
	return !frame->kernel && (frame->flags & FRAME_INLINED) &&
	       (g_str_has_suffix(frame->file, ".h") ||
		g_str_has_suffix(frame->file, ".hpp"));
}

bool frame_takes_lock(const struct frame *frame)
{
	const char *const *part = lock_functions;

	while (*part && !strstr(frame->name, *part))
		part++;
	return *part;
}
