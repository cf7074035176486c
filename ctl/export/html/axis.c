// SPDX-License-Identifier: GPL-2.0
/* Cuts the selected time at each gap and pause, and places the triggers. */
#include "export/html/axis.h"

#include "profile/timeline.h"
#include "util/sorted.h"

struct axis_segment {
	u64 tick;
	u64 position;
	u64 dropped; /* The ticks just before it that were not kept. */
};

static struct axis_segment *segment_at(const GArray *axis, u32 index)
{
	return &g_array_index(axis, struct axis_segment, index);
}

u64 axis_position(const GArray *axis, u64 tick)
{
	u32 next = MAX(count_up_to(axis, struct axis_segment, tick, tick), 1);
	const struct axis_segment *segment = segment_at(axis, next - 1);
	u64 position =
		segment->position + MAX(tick, segment->tick) - segment->tick;

	return next < axis->len ?
		       MIN(position, segment_at(axis, next)->position) :
		       position;
}

static int compare_cuts(const void *a, const void *b)
{
	const struct gap_record *x = a, *y = b;

	return (x->tick > y->tick) - (x->tick < y->tick);
}

/* The gaps, and each pause as a gap of no ticks. */
static GArray *find_cuts(const struct profile *p)
{
	GArray *cuts = g_array_copy(p->gaps);

	for (u32 i = 0; i < p->pauses->len; i++) {
		struct gap_record cut = {
			g_array_index(p->pauses, struct clock_record, i).resumed_tick,
			0
		};

		g_array_append_val(cuts, cut);
	}
	g_array_sort(cuts, compare_cuts);
	return cuts;
}

GArray *axis_create(const struct selection *sel)
{
	GArray *axis = g_array_new(false, false, sizeof(struct axis_segment));
	g_autoptr(GArray) cuts = find_cuts(sel->profile);
	struct axis_segment segment = { .tick = sel->first_tick };

	g_array_append_val(axis, segment);
	for (u32 i = 0; i < cuts->len; i++) {
		const struct gap_record *cut =
			&g_array_index(cuts, struct gap_record, i);
		u64 from = MAX(cut->tick, segment.tick);

		if (cut->tick + cut->count <= segment.tick ||
		    cut->tick >= sel->end_tick)
			continue;
		segment.position = axis_position(axis, from);
		segment.tick = MIN(cut->tick + cut->count, sel->end_tick);
		segment.dropped = segment.tick - from;
		g_array_append_val(axis, segment);
	}
	return axis;
}

static json_t *segments_json(const GArray *axis, const struct profile *p)
{
	json_t *list = json_array();

	for (u32 i = 0; i < axis->len; i++) {
		const struct axis_segment *segment = segment_at(axis, i);
		u64 ns = tick_time_ns(p, segment->tick);

		json_array_append_new(list,
				      json_pack("{sIsfsI}", "position",
						segment->position, "seconds",
						(double)ns / NSEC_PER_SEC,
						"dropped", segment->dropped));
	}
	return list;
}

static json_t *triggers_json(const GArray *axis, const struct selection *sel)
{
	const struct profile *p = sel->profile;
	json_t *list = json_array();

	for (u32 i = 0; i < p->triggers->len; i++) {
		const struct trigger_record *trigger =
			&g_array_index(p->triggers, struct trigger_record, i);

		if (trigger->tick >= sel->first_tick &&
		    trigger->tick < sel->end_tick)
			json_array_append_new(
				list,
				json_pack("{sIsi}", "position",
					  axis_position(axis, trigger->tick),
					  "thread", trigger->thread));
	}
	return list;
}

void axis_put(const GArray *axis, const struct selection *sel, json_t *data)
{
	json_object_set_new(data, "ticks",
			    json_integer((s64)axis_position(axis, sel->end_tick)));
	json_object_set_new(data, "segments", segments_json(axis, sel->profile));
	json_object_set_new(data, "triggers", triggers_json(axis, sel));
}
