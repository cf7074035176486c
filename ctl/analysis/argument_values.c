// SPDX-License-Identifier: GPL-2.0
/* Finds the matching frames of each run, and tallies their arguments. */
#include "analysis/argument_values.h"

#include "profile/arguments.h"
#include "profile/pattern.h"

/* For each stack: itself or the nearest caller whose innermost frame matches, or 0. */
static u32 *find_matches(const struct profile *p, const char *pattern)
{
	g_autofree bool *matches = g_new0(bool, p->frames->len);
	u32 *nearest = g_new0(u32, p->stacks->len);

	for (u32 id = 1; id < p->frames->len; id++)
		matches[id] =
			pattern_matches_function(pattern, profile_frame(p, id));
	for (u32 id = 1; id < p->stacks->len; id++) {
		const struct stack *stack = profile_stack(p, id);

		nearest[id] = matches[stack->frame] ? id : nearest[stack->caller];
	}
	return nearest;
}

static bool check_recorded(const struct profile *p, const u32 *nearest,
			   const char *pattern, GError **err)
{
	for (u32 id = 1; id < p->values->len; id++) {
		u32 stack = profile_values(p, id)->stack;

		if (nearest[stack] == stack)
			return true;
	}
	for (u32 id = 1; id < p->stacks->len; id++) {
		if (nearest[id])
			return fail(err,
				    "the recording has no values for '%s': only the program's own functions have them, and only if their full debug info (-g) was found while recording",
				    pattern);
	}
	return fail(err,
		    "--function '%s' matches no function in the recording: --view functions lists them",
		    pattern);
}

static struct counted_value *value_entry(struct argument_values *counts,
					 struct counted_argument *argument,
					 const char *text, u32 state)
{
	struct counted_value_key key = { argument, text, state };
	u32 known = intern_count(counts->values);
	struct counted_value *value = intern_entry(counts->values, &key);

	if (intern_count(counts->values) > known)
		g_ptr_array_add(argument->values, value);
	return value;
}

static void add_arguments(struct argument_values *counts, const struct profile *p,
			  struct counted_function *function, u32 first,
			  const struct tally *tally)
{
	struct counted_argument_key key = { .function = function };

	for_each_argument(p, at, first) {
		const struct argument_record *record = profile_argument(p, at);
		const char *text = profile_string(p, record->state == VALUE_KNOWN ?
							     record->text :
							     0);
		struct counted_argument *argument;

		key.name = profile_string(p, record->name);
		argument = intern_entry(counts->arguments, &key);
		if (!argument->values) {
			argument->values = g_ptr_array_new();
			g_ptr_array_add(function->arguments, argument);
		}
		tally_add(&argument->tally, tally);
		tally_add(&value_entry(counts, argument, text, record->state)->tally,
			  tally);
		key.position++;
	}
}

static void add_run(struct argument_values *counts, const struct run_cursor *c,
		    const u32 *nearest, GPtrArray *seen)
{
	const struct profile *p = c->sel->profile;
	struct tally tally = tally_of(c);
	u32 cursor = c->run.values;

	tally_add(&counts->all, &tally);
	g_ptr_array_set_size(seen, 0);
	for (u32 at = nearest[c->run.user_stack]; at;
	     at = nearest[profile_stack(p, at)->caller]) {
		struct counted_function *function =
			intern_entry(counts->functions,
				     &profile_leaf(p, at)->name);
		const struct values_record *values;

		if (g_ptr_array_find(seen, function, NULL))
			continue;
		g_ptr_array_add(seen, function);
		if (!function->arguments)
			function->arguments = g_ptr_array_new();
		tally_add(&function->tally, &tally);
		values = values_of_frame(p, &cursor, at);
		function->has_values |= !!values;
		if (values)
			add_arguments(counts, p, function, values->arguments,
				      &tally);
	}
}

static struct tally tally_without(struct tally whole, const struct tally *part)
{
	for (int state = 0; state < NR_STATES; state++)
		whole.states[state] -= part->states[state];
	whole.samples -= part->samples;
	whole.trials -= part->trials;
	whole.shed -= part->shed;
	return whole;
}

static int compare_values(const void *a, const void *b)
{
	const struct counted_value *x = *(void *const *)a, *y = *(void *const *)b;

	return descending(x->tally.samples, y->tally.samples) ?:
		       strverscmp(x->key.text, y->key.text);
}

static int compare_functions(const void *a, const void *b)
{
	const struct counted_function *x = *(void *const *)a,
				      *y = *(void *const *)b;

	return descending(x->tally.samples, y->tally.samples);
}

/* Makes the values of each argument add up to its function's time, and sorts them. */
static void finish(struct argument_values *counts)
{
	for (u32 id = 1; id <= intern_count(counts->arguments); id++) {
		struct counted_argument *argument =
			intern_at(counts->arguments, id);
		struct tally rest = tally_without(argument->key.function->tally,
						  &argument->tally);

		if (rest.samples)
			value_entry(counts, argument, "", VALUE_NOT_RECORDED)->tally =
				rest;
		g_ptr_array_sort(argument->values, compare_values);
	}
	counts->ranked = intern_sorted(counts->functions, compare_functions);
}

struct argument_values *argument_values_create(const struct selection *sel,
					       const char *pattern, GError **err)
{
	const struct profile *p = sel->profile;
	g_autofree u32 *nearest = find_matches(p, pattern);
	g_autoptr(GPtrArray) seen = g_ptr_array_new();
	struct argument_values *counts;

	if (!profile_has_values(p)) {
		fail(err,
		     "the recording has no values: make one with 'sampctl start --values'");
		return NULL;
	}
	if (!check_recorded(p, nearest, pattern, err))
		return NULL;

	counts = g_new0(struct argument_values, 1);
	counts->functions = intern_create_for(struct counted_function);
	counts->arguments = intern_create_for(struct counted_argument);
	counts->values = intern_create_for(struct counted_value);
	for_each_run(sel, cursor)
		add_run(counts, &cursor, nearest, seen);
	finish(counts);
	return counts;
}

void argument_values_destroy(struct argument_values *counts)
{
	for (u32 id = 1; id <= intern_count(counts->arguments); id++)
		g_ptr_array_unref(
			((struct counted_argument *)intern_at(counts->arguments,
							      id))
				->values);
	for (u32 i = 0; i < counts->ranked->len; i++)
		g_ptr_array_unref(
			((struct counted_function *)counts->ranked->pdata[i])
				->arguments);
	g_ptr_array_unref(counts->ranked);
	intern_destroy(counts->values);
	intern_destroy(counts->arguments);
	intern_destroy(counts->functions);
	g_free(counts);
}
