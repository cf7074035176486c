// SPDX-License-Identifier: GPL-2.0
/* Moves the window of time, passes keys on, and redraws. */
#include "top/top.h"

#include "profile/timeline.h"
#include "top/keys.h"
#include "top/scene.h"
#include "top/terminal.h"

struct top *top_create(struct profile *profile, u64 window_ns)
{
	struct top *top = g_new0(struct top, 1);

	top->profile = profile;
	top->window_ns = window_ns;
	top->search = g_string_new(NULL);
	return top;
}

void top_destroy(struct top *top)
{
	g_string_free(top->search, TRUE);
	g_free(top);
}

bool top_paused(const struct top *top)
{
	return top->paused;
}

static void draw_nothing(const struct top *top)
{
	g_autoptr(GPtrArray) lines = g_ptr_array_new();

	g_ptr_array_add(lines,
			top->ended ? "It ended before the first tick: q quits." :
				     "Waiting for the first samples...");
	terminal_paint(lines);
}

static bool window_is_due(const struct top *top, bool ended)
{
	const struct profile *p = top->profile;

	if (top->paused || p->clock.tick <= top->end_tick)
		return false;
	return ended || !top->end_tick ||
	       p->clock.tick - top->end_tick >= p->session.hz;
}

bool top_update(struct top *top, bool ended, int timeout_ms)
{
	bool changed = !top->end_tick || ended != top->ended;
	struct scene scene;

	/* Keys come first: they were meant for the window that is shown. */
	for (int key = terminal_key(timeout_ms); key; key = terminal_key(0)) {
		if (key == 'q' && !top->typing)
			return false;
		if (!top->end_tick)
			continue;
		scene_init(&scene, top);
		keys_press(top, &scene, key);
		scene_deinit(&scene);
		changed = true;
	}

	top->ended = ended;
	if (window_is_due(top, ended)) {
		top->end_tick = top->profile->clock.tick;
		profile_forget(top->profile, window_start(top));
		changed = true;
	}
	if (!top->end_tick)
		draw_nothing(top);
	else if (changed)
		scene_draw(top);
	return true;
}
