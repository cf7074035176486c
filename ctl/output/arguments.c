// SPDX-License-Identifier: GPL-2.0
/* Writes arguments as text or JSON, and tells apart those that vary among threads. */
#include "output/arguments.h"

#include "profile/arguments.h"
#include "profile/pattern.h"
#include "recording/value_names.h"
#include "util/compare.h"

#define MAX_VARIANTS 8
#define MAX_TIDS 4
/* One bit stands for the arguments from this position on. */
#define LAST_POSITION 63

/* Threads that agree on the arguments that vary. */
struct variant {
	char *text;
	GArray *tids; /* u64 */
};

static u64 position_bit(u32 position)
{
	return UINT64_C(1) << MIN(position, LAST_POSITION);
}

/* A bit for each position at which some thread's list is not as the first's. */
static u64 find_varying(const struct profile *p,
			const struct thread_arguments *threads, u32 count)
{
	u64 varying = 0;

	for (u32 i = 1; i < count; i++) {
		u32 a = threads[0].first, b = threads[i].first;

		for (u32 position = 0; a != b; position++) {
			const struct argument_record *x = profile_argument(p, a);
			const struct argument_record *y = profile_argument(p, b);

			if (x->name != y->name || x->state != y->state ||
			    x->text != y->text)
				varying |= position_bit(position);
			a = x->next;
			b = y->next;
		}
	}
	return varying;
}

/* Appends the arguments at the positions @shown, and at @varying only their names. */
static void append_arguments(GString *text, const struct profile *p, u32 first,
			     u64 shown, u64 varying)
{
	const char *separator = "";
	u32 position = 0;

	for_each_argument(p, at, first) {
		const struct argument_record *argument = profile_argument(p, at);
		u64 bit = position_bit(position++);

		if (!(shown & bit))
			continue;
		g_string_append_printf(text, "%s%s=", separator,
				       profile_string(p, argument->name));
		if (varying & bit)
			g_string_append(text, "<varies>");
		else if (argument->state == VALUE_KNOWN)
			g_string_append(text, profile_string(p, argument->text));
		else
			g_string_append_printf(text, "<%s>",
					       value_state_names[argument->state]);
		separator = ", ";
	}
}

char *call_text(const struct profile *p, const struct frame *frame,
		const struct thread_arguments *threads, u32 count)
{
	GString *text =
		g_string_new_len(frame->name, function_name_length(frame->name));

	g_string_append_c(text, '(');
	append_arguments(text, p, threads->first, UINT64_MAX,
			 find_varying(p, threads, count));
	g_string_append_c(text, ')');
	return g_string_free(text, FALSE);
}

static void variant_free(void *data)
{
	struct variant *variant = data;

	g_array_unref(variant->tids);
	g_free(variant->text);
	g_free(variant);
}

static int compare_variants(const void *a, const void *b)
{
	const struct variant *x = *(void *const *)a, *y = *(void *const *)b;

	return descending(x->tids->len, y->tids->len) ?:
		       strverscmp(x->text, y->text);
}

/* The commonest first. */
static GPtrArray *find_variants(const struct profile *p,
				const struct thread_arguments *threads, u32 count)
{
	GPtrArray *variants = g_ptr_array_new_with_free_func(variant_free);
	g_autoptr(GHashTable) by_text = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GString) text = g_string_new(NULL);
	u64 varying = find_varying(p, threads, count);

	for (u32 i = 0; varying && i < count; i++) {
		struct variant *variant;

		append_arguments(g_string_truncate(text, 0), p,
				 threads[i].first, varying, 0);
		variant = g_hash_table_lookup(by_text, text->str);
		if (!variant) {
			variant = g_new(struct variant, 1);
			*variant = (struct variant){
				.text = g_strdup(text->str),
				.tids = g_array_new(FALSE, FALSE, sizeof(u64))
			};
			g_ptr_array_add(variants, variant);
			g_hash_table_insert(by_text, variant->text, variant);
		}
		g_array_append_vals(variant->tids, &(u64){ threads[i].tid }, 1);
	}
	g_ptr_array_sort(variants, compare_variants);
	return variants;
}

static void print_variant(struct screen *screen, const struct variant *variant,
			  int indent)
{
	g_autoptr(GString) text = g_string_new(NULL);
	GArray *tids = variant->tids;

	g_array_sort(tids, compare_u64);
	for (u32 i = 0; i < MIN(tids->len, MAX_TIDS); i++)
		g_string_append_printf(text, " %" PRIu64,
				       g_array_index(tids, u64, i));
	if (tids->len > MAX_TIDS)
		g_string_append_printf(text, " and %s more",
				       word_number(tids->len - MAX_TIDS).text);
	screen_wrap(screen, indent, "%s  " DIM "in thread%s%s",
		    *variant->text ? variant->text : "<not recorded>",
		    plural(tids->len), text->str);
}

void print_varying_arguments(struct screen *screen, const struct profile *p,
			     const struct thread_arguments *threads, u32 count,
			     int indent)
{
	g_autoptr(GPtrArray) variants = find_variants(p, threads, count);

	for (u32 i = 0; i < MIN(variants->len, MAX_VARIANTS); i++) {
		const struct variant *variant = variants->pdata[i];

		print_variant(screen, variant, indent);
		count -= variant->tids->len;
	}
	if (variants->len > MAX_VARIANTS)
		screen_wrap(screen, indent,
			    DIM
			    "... and others in %s thread%s: --format json has all",
			    word_number(count).text, plural(count));
}

json_t *arguments_json(const struct profile *p, u32 first)
{
	json_t *list = json_array();

	for_each_argument(p, at, first) {
		const struct argument_record *argument = profile_argument(p, at);

		/* As text, since a reader of JSON may round numbers of 64 bits. */
		json_array_append_new(
			list,
			json_pack("{ss ss? ss?}", "name",
				  profile_string(p, argument->name), "value",
				  argument->state == VALUE_KNOWN ?
					  profile_string(p, argument->text) :
					  NULL,
				  "unknown", value_state_names[argument->state]));
	}
	return list;
}
