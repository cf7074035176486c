// SPDX-License-Identifier: GPL-2.0
/*
 * One page that needs no other file. Its code is in page/, and its data is the
 * JSON that page/model.js describes. Names reach the page only inside that.
 */
#include <jansson.h>
#include <stdlib.h>

#include "export/export.h"
#include "export/joined_stack.h"
#include "profile/names.h"
#include "profile/timeline.h"
#include "util/intern.h"
#include "views/summary.h"

/* About 100 MB, which a browser still opens. */
#define MAX_RUNS 5000000

#define EMBED(symbol, path)                                   \
	__asm__(".pushsection .rodata\n" #symbol ":\n"        \
		".incbin \"export/page/" path "\"\n.byte 0\n" \
		".popsection");                               \
	extern const char symbol[] __attribute__((visibility("hidden")))

EMBED(page_html, "page.html");
EMBED(page_css, "page.css");
EMBED(page_model_js, "model.js");
EMBED(page_pane_js, "pane.js");
EMBED(page_flame_js, "flame.js");
EMBED(page_timeline_js, "timeline.js");
EMBED(page_main_js, "main.js");

/* A function, as called from a path of other functions. */
struct call {
	u32 caller;
	u32 name;
	u32 kernel;
};

struct leaf {
	struct joined_stack key;
	u32 call;
};

/* The page's time axis leaves out gaps and pauses. A segment lies between two. */
struct axis_segment {
	u64 tick;
	u64 position;
};

struct page {
	FILE *out;
	const struct selection *sel;
	json_t *texts;
	json_t *text_indexes;
	struct intern *calls;
	struct intern *leaves;
	GArray *segments;
};

/* Consumes @value. Escapes "<", which could end the script element. */
static void put_json(FILE *out, json_t *value)
{
	char *text = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);

	for (const char *c = text; *c; c++) {
		if (*c == '<')
			fputs("\\u003c", out);
		else
			putc(*c, out);
	}
	free(text);
	json_decref(value);
}

static u32 text_index(struct page *page, const char *text)
{
	json_t *index = json_object_get(page->text_indexes, text);

	if (!index) {
		index = json_integer((json_int_t)json_array_size(page->texts));
		json_object_set_new(page->text_indexes, text, index);
		json_array_append_new(page->texts, json_string(text));
	}
	return json_integer_value(index);
}

static u32 leaf_call(struct page *page, const struct run *run)
{
	struct joined_stack joined = joined_stack_of(run);
	struct leaf *leaf = intern_entry(page->leaves, &joined);
	g_autoptr(GPtrArray) frames = NULL;

	if (leaf->call)
		return leaf->call;
	frames = g_ptr_array_new();
	joined_stack_frames(page->sel->profile, &joined, frames);
	for (u32 i = 0; i < frames->len; i++) {
		const struct frame *frame = frames->pdata[i];
		struct call call = { leaf->call, text_index(page, frame->name),
				     frame->kernel };

		leaf->call = intern_add(page->calls, &call);
	}
	return leaf->call;
}

static u64 position(const struct page *page, u64 tick)
{
	const struct axis_segment *segments =
		(struct axis_segment *)page->segments->data;
	u32 low = 0, high = page->segments->len;
	u64 position;

	while (high - low > 1) {
		u32 middle = (low + high) / 2;

		if (segments[middle].tick <= tick)
			low = middle;
		else
			high = middle;
	}
	position = segments[low].position + MAX(tick, segments[low].tick) -
		   segments[low].tick;
	return high < page->segments->len ?
		       MIN(position, segments[high].position) :
		       position;
}

static int compare_cuts(const void *a, const void *b)
{
	const struct gap_record *x = a, *y = b;

	return (x->tick > y->tick) - (x->tick < y->tick);
}

static void find_segments(struct page *page)
{
	const struct profile *profile = page->sel->profile;
	g_autoptr(GArray) cuts = g_array_copy(profile->gaps);
	struct axis_segment segment = { page->sel->first_tick, 0 };

	for (u32 i = 0; i < profile->pauses->len; i++) {
		const struct clock_record *clock =
			&g_array_index(profile->pauses, struct clock_record, i);
		struct gap_record cut = { clock->resumed_tick, 0 };

		g_array_append_val(cuts, cut);
	}
	g_array_sort(cuts, compare_cuts);
	g_array_append_val(page->segments, segment);
	for (u32 i = 0; i < cuts->len; i++) {
		const struct gap_record *cut =
			&g_array_index(cuts, struct gap_record, i);

		if (cut->tick + cut->count <= segment.tick ||
		    cut->tick >= page->sel->end_tick)
			continue;
		segment.position = position(page, cut->tick);
		segment.tick = MIN(cut->tick + cut->count, page->sel->end_tick);
		g_array_append_val(page->segments, segment);
	}
}

static json_t *pieces_json(const struct page *page)
{
	json_t *list = json_array();

	for (u32 i = 0; i < page->segments->len; i++) {
		const struct axis_segment *segment =
			&g_array_index(page->segments, struct axis_segment, i);
		u64 ns = tick_time_ns(page->sel->profile, segment->tick);

		json_array_append_new(list,
				      json_pack("{sI sf}", "position",
						(json_int_t)segment->position,
						"seconds",
						(double)ns / NSEC_PER_SEC));
	}
	return list;
}

/* There can be millions, so they are printed without building a JSON tree. */
static void put_runs(struct page *page, struct run_cursor *at)
{
	const struct profile *profile = page->sel->profile;
	const char *comma = "";

	do {
		const struct run *run = &at->run;
		g_autofree char *wait = run_wait(profile, run);
		u32 name = text_index(page, thread_label(profile, run->name));
		u32 call = leaf_call(page, run);

		fprintf(page->out, "%s%" PRIu64 ",%" PRIu64 ",%u,%u,%u,%u",
			comma, position(page, run->tick), run->count,
			run->state, call, name, text_index(page, wait));
		comma = ",";
	} while (run_cursor_next(at));
}

static void put_threads(struct page *page)
{
	const struct profile *profile = page->sel->profile;
	const char *comma = "";

	for (u32 id = 1; id < profile->threads->len; id++) {
		struct run_cursor at = selection_thread_runs(page->sel, id);

		if (!run_cursor_next(&at))
			continue;
		fprintf(page->out, "%s\n{\"tid\":%u,\"runs\":[", comma,
			profile_thread(profile, id)->tid);
		put_runs(page, &at);
		fputs("]}", page->out);
		comma = ",";
	}
}

static json_t *summary_json(const struct selection *sel)
{
	char *text = NULL;
	size_t size = 0;
	FILE *file = open_memstream(&text, &size);
	json_t *summary;

	if (!file)
		g_error("out of memory");
	summary_print(file, sel);
	fclose(file);
	summary = json_string(text);
	free(text);
	return summary;
}

static void put_data(struct page *page)
{
	const struct selection *sel = page->sel;
	FILE *out = page->out;

	find_segments(page);
	fprintf(out, "{\"hz\":%u,\"ticks\":%" PRIu64 ",\"threads\":[",
		sel->profile->session.hz, position(page, sel->end_tick));
	put_threads(page);
	fputs("],\n\"calls\":[0,0,0", out);
	for (u32 id = 1; id <= intern_count(page->calls); id++) {
		const struct call *call = intern_at(page->calls, id);

		fprintf(out, ",%u,%u,%u", call->caller, call->name, call->kernel);
	}
	fputs("],\n\"pieces\":", out);
	put_json(out, pieces_json(page));
	fputs(",\n\"texts\":", out);
	put_json(out, json_incref(page->texts));
	fputs(",\n\"summary\":", out);
	put_json(out, summary_json(sel));
	fputs("}", out);
}

static bool check_size(const struct selection *sel, GError **err)
{
	u64 runs = 0;

	for_each_run(sel, at) {
		if (++runs > MAX_RUNS)
			return fail(err,
				    "a page takes %d captures at most: narrow them with --thread, --from or --to",
				    MAX_RUNS);
	}
	return true;
}

bool export_html(FILE *out, const struct selection *sel, GError **err)
{
	json_auto_t *texts = json_array();
	json_auto_t *indexes = json_object();
	struct intern *calls __destroy(intern) =
		intern_create(sizeof(struct call), 0);
	struct intern *leaves __destroy(intern) = intern_create_for(struct leaf);
	g_autoptr(GArray) segments =
		g_array_new(false, false, sizeof(struct axis_segment));
	struct page page = { out, sel, texts, indexes, calls, leaves, segments };

	if (!check_size(sel, err))
		return false;
	text_index(&page, "");
	fprintf(out, "%s<style>\n%s</style>\n", page_html, page_css);
	fputs("<script id=\"data\" type=\"application/json\">", out);
	put_data(&page);
	fprintf(out, "</script>\n<script>\n%s%s%s%s%s</script>\n", page_model_js,
		page_pane_js, page_flame_js, page_timeline_js, page_main_js);
	return true;
}
