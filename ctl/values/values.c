// SPDX-License-Identifier: GPL-2.0
/* Evaluates the frames of a walk from the outermost in, and numbers the results. */
#include "values/values.h"

#include "values/format.h"
#include "values/prologue.h"
#include "values/site.h"

/* What the dictionary spends on a record or a string, apart from its text. */
#define RECORD_COST 64

struct values {
	struct dictionary *dict;
	struct user_resolver *user;
	u64 size;
	u64 max_size;
	u32 nr_arguments; /* The records so far. */
	u32 nr_values;

	/* Of the capture in hand. */
	const struct user_capture *capture;
	GArray *walked; /* struct walked_frame */
	/* One more than have values, for the entry values of the last. */
	struct value_frame frames[MAX_VALUE_FRAMES + 1];
	GString *text;
};

struct values *values_create(struct dictionary *dict,
			     struct user_resolver *user, u64 max_size)
{
	struct values *v = g_new0(struct values, 1);

	v->dict = dict;
	v->user = user;
	v->max_size = max_size;
	v->walked = g_array_new(FALSE, FALSE, sizeof(struct walked_frame));
	v->text = g_string_new(NULL);
	return v;
}

void values_destroy(struct values *v)
{
	g_string_free(v->text, TRUE);
	g_array_unref(v->walked);
	g_free(v);
}

static struct walked_frame *walked_at(const struct values *v, u32 index)
{
	return &g_array_index(v->walked, struct walked_frame, index);
}

static char *name_pointee(void *data, u64 addr)
{
	const struct values *v = data;
	const struct unwind_state *machine = &walked_at(v, 0)->state.machine;

	/* A search would load the library that lies below the stack, in vain. */
	if (addr - machine->stack_start < machine->stack_size)
		return NULL;
	return user_resolver_pointee(v->user, v->capture, addr);
}

static u32 add_argument(struct values *v, const struct value_frame *frame,
			const struct parameter *parameter, u32 next)
{
	const struct pointer_namer namer = { name_pointee, v };
	struct argument_record argument = { next, parameter->name,
					    .state = VALUE_UNAVAILABLE };
	struct value_bits bits;
	u32 id;

	if (parameter->place) {
		fetch_value(frame, parameter->place, &bits);
		argument.state =
			format_value(v->text, parameter->type, &bits, &namer);
	}
	if (argument.state == VALUE_KNOWN)
		argument.text = dictionary_string(v->dict, v->text->str);
	id = dictionary_argument(v->dict, &argument);
	if (id > v->nr_arguments) {
		v->nr_arguments = id;
		v->size += RECORD_COST +
			   (argument.text ? RECORD_COST + v->text->len : 0);
	}
	return id;
}

static u32 add_function(struct values *v, const struct value_frame *frame,
			const struct site_function *function, u32 stack,
			u32 outer)
{
	const GArray *parameters = function->parameters;
	struct values_record record = { .outer = outer, .stack = stack };
	u32 id;

	for (u32 i = 0; i < function->nr_inner; i++)
		record.stack = dictionary_stack_at(v->dict, record.stack)->caller;
	for (u32 i = parameters->len; i--;)
		record.arguments =
			add_argument(v, frame,
				     &g_array_index(parameters,
						    struct parameter, i),
				     record.arguments);
	id = dictionary_values(v->dict, &record);
	if (id > v->nr_values) {
		v->nr_values = id;
		v->size += RECORD_COST;
	}
	return id;
}

static void set_frame(struct value_frame *frame, struct walked_frame *walked,
		      const struct value_site *site)
{
	const struct unwind_state *machine = &walked->state.machine;

	walked->state.known &= ~site->unset;
	*frame = (struct value_frame){
		.state = &walked->state,
		.bias = machine->regs[machine->arch->pc] - walked->addr,
		.base = site->base,
		.passed = site->passed,
	};
}

/* Once a frame has been unwound by a wrong rule, nothing is sure of it or its callers. */
static void distrust_wrong_frames(struct values *v)
{
	bool wrong = false;

	for (u32 i = 0; i < MIN(v->walked->len, MAX_VALUE_FRAMES + 1); i++) {
		struct walked_frame *walked = walked_at(v, i);

		wrong = wrong || (walked->object && !walked->is_return &&
				  cfi_lags_behind(walked->object, walked->addr));
		if (wrong) {
			walked->state.known = 0;
			walked->state.has_cfa = false;
		}
	}
}

static u32 add_frames(struct values *v)
{
	const struct value_site *caller = NULL;
	u32 values = 0;

	for (u32 i = MIN(v->walked->len, MAX_VALUE_FRAMES + 1); i--;) {
		struct walked_frame *walked = walked_at(v, i);
		const struct value_site *site = value_site_of(walked);
		struct value_frame *frame = &v->frames[i];

		if (site) {
			set_frame(frame, walked, site);
			if (caller && site->entry &&
			    caller->target == site->entry &&
			    walked[1].object == walked->object)
				frame->caller = frame + 1;
		}
		for (u32 n = 0;
		     site && i < MAX_VALUE_FRAMES && n < site->functions->len;
		     n++)
			values = add_function(v, frame,
					      &g_array_index(site->functions,
							     struct site_function,
							     n),
					      walked->stack, values);
		caller = site;
	}
	return values;
}

void values_take(struct values *v, const struct user_capture *capture,
		 u64 time_ns, struct run_record *run)
{
	enum stack_quality quality;
	/* To go on with only the values met before would favour those. */
	bool full = v->size >= v->max_size;

	v->capture = capture;
	g_array_set_size(v->walked, 0);
	run->user_stack = user_resolver_frames(v->user, capture, &quality,
					       full ? NULL : v->walked);
	run->quality = quality;
	distrust_wrong_frames(v);
	run->values = add_frames(v);

	if (v->walked->len > MAX_VALUE_FRAMES)
		dictionary_note(v->dict, 0,
				"values are kept of only the innermost %d frames of a stack",
				MAX_VALUE_FRAMES);
	if (!full && v->size >= v->max_size)
		dictionary_note(v->dict, 0,
				"values reached their limit of %" PRIu64
				"M after %.1f s, and later captures have none: lower -F, or sample fewer threads",
				v->max_size >> 20,
				(double)time_ns / NSEC_PER_SEC);
}
