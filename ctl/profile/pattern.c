// SPDX-License-Identifier: GPL-2.0
/* Tests on the name of a frame. */
#include "profile/pattern.h"

#include <fnmatch.h>
#include <string.h>

#include "waits/functions.h"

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
			break;
	}
	/* These brackets are the name of a lambda. */
	if (at == name || g_str_has_suffix(name, "operator()"))
		return (int)strlen(name);
	return (int)(at - name);
}

bool frame_is_runtime(const struct profile *p, const struct frame *frame)
{
	const struct object *object = profile_object(p, frame->object);

	return object->kind == OBJECT_VDSO ||
	       function_is_runtime(frame->name, frame->file, object->name);
}

bool frame_is_interpreter(const struct profile *p, const struct frame *frame)
{
	const struct object *object = profile_object(p, frame->object);

	/* A perf map gives the names of the program's own functions. */
	if (object->kind == OBJECT_JIT)
		return !frame->named;
	return function_is_interpreter(frame->name, object->name);
}

bool frame_is_in_library(const struct profile *p, const struct frame *frame)
{
	const char *name = profile_object(p, frame->object)->name;

	return g_str_has_suffix(name, ".so") || strstr(name, ".so.");
}

bool frame_is_plumbing(const struct profile *p, const struct frame *frame)
{
	return frame->kernel ? function_is_kernel_plumbing(frame->name) :
			       frame_is_runtime(p, frame);
}

const struct frame *stack_work_function(const struct profile *p, u32 kernel_stack)
{
	u32 work = recognise_work(p->recogniser, kernel_stack);

	return work ? profile_leaf(p, work) : NULL;
}

bool frame_is_helper(const struct frame *frame)
{
	return !frame->kernel && (frame->flags & FRAME_INLINED) &&
	       (g_str_has_suffix(frame->file, ".h") ||
		g_str_has_suffix(frame->file, ".hpp"));
}
