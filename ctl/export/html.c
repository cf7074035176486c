// SPDX-License-Identifier: GPL-2.0
/*
 * One page that needs no other file. Its code is in page/, and its data is the
 * JSON that html/ builds and page/data.js describes. Names reach the page only
 * inside that.
 */
#include <stdlib.h>

#include "export/export.h"
#include "export/html/axis.h"
#include "export/html/findings.h"
#include "export/html/tracks.h"
#include "output/screen.h"

/* A browser needs some hundred megabytes for these. */
#define MAX_RUNS 5000000

#define INCLUDE(path) ".incbin \"export/page/" path "\"\n"
#define EMBED(symbol, files)                                 \
	__asm__(".pushsection .rodata\n" #symbol ":\n" files \
		".byte 0\n.popsection");                     \
	extern const char symbol[] __attribute__((visibility("hidden")))

EMBED(page_html, INCLUDE("page.html"));
EMBED(page_css, INCLUDE("page.css"));
/* clang-format off */
EMBED(page_js,
	INCLUDE("data.js")
	INCLUDE("model.js")
	INCLUDE("dom.js")
	INCLUDE("pane.js")
	INCLUDE("view.js")
	INCLUDE("pattern.js")
	INCLUDE("selection.js")
	INCLUDE("verdict.js")
	INCLUDE("layout.js")
	INCLUDE("graph.js")
	INCLUDE("waits.js")
	INCLUDE("rows.js")
	INCLUDE("axis.js")
	INCLUDE("tracks.js")
	INCLUDE("marks.js")
	INCLUDE("timeline.js")
	INCLUDE("details.js")
	INCLUDE("boxes.js")
	INCLUDE("flame.js")
	INCLUDE("lines.js")
	INCLUDE("controls.js")
	INCLUDE("main.js"));
/* clang-format on */

/* Escapes "<", which could end the script element. */
static void put_json(FILE *out, const json_t *value)
{
	char *text = json_dumps(value, JSON_COMPACT);

	for (const char *c = text; *c; c++) {
		if (*c == '<')
			fputs("\\u003c", out);
		else
			putc(*c, out);
	}
	free(text);
}

static json_t *data_of(const struct export_job *job)
{
	const struct selection *sel = job->sel;
	const struct session_record *session = &sel->profile->session;
	struct waits *waits __destroy(waits) = waits_create(sel);
	struct verdict *verdict __destroy(verdict) = verdict_create(waits);
	struct page_tables *tables __destroy(page_tables) =
		page_tables_create(sel->profile);
	struct arcs *arcs __destroy(arcs) = arcs_create(verdict);
	struct page_activities *activities __destroy(page_activities) =
		page_activities_create(waits, tables, arcs);
	g_autoptr(GArray) axis = axis_create(sel);
	json_t *data = json_pack("{sisbsb}", "hz", session->hz, "critical",
				 job->critical, "machine",
				 session->scope == SCOPE_ALL);

	findings_put(verdict, data);
	axis_put(axis, sel, data);
	tracks_put(activities, axis, data);
	page_activities_put(activities, data);
	arcs_put(arcs, data);
	page_tables_put(tables, data);
	return data;
}

static bool check_size(const struct selection *sel, GError **err)
{
	u64 runs = 0;

	for_each_run(sel, at) {
		if (++runs > MAX_RUNS)
			return fail(err,
				    "a page takes %s captures at most: narrow them with --thread, --from or --to",
				    word_number(MAX_RUNS).text);
	}
	return true;
}

bool export_html(const struct export_job *job, GError **err)
{
	json_auto_t *data = NULL;

	if (!check_size(job->sel, err))
		return false;
	data = data_of(job);
	fprintf(job->out, "%s<style>\n%s</style>\n", page_html, page_css);
	fputs("<script id=\"data\" type=\"application/json\">", job->out);
	put_json(job->out, data);
	fprintf(job->out, "</script>\n<script>\n%s</script>\n", page_js);
	return true;
}
