// SPDX-License-Identifier: GPL-2.0
/* The collector turns a thread's random events into the right sample at each tick. */
#include "collect/stage.h"
#include "lib/harness.h"

#define TICKS 300
#define ROUNDS 200

struct life {
	struct stage stage;
	enum state states[TICKS];
	u32 spells[TICKS]; /* Samples of one spell have one stack. */

	u64 reported;
	u64 lost_until;
	u64 vouched;
	bool captured;
	bool open;
};

static void add_tick(struct event *event, enum state state)
{
	if (!event->nr_runs || event->runs[event->nr_runs - 1].state != state)
		event->runs[event->nr_runs++].state = state;
	event->runs[event->nr_runs - 1].count++;
}

static void report(struct life *life, u64 end, bool open)
{
	struct event event = stage_event(1, life->reported);
	g_autofree char *name = g_strdup_printf("spell%u", life->spells[end - 1]);

	for (u64 tick = life->reported; tick < end; tick++)
		add_tick(&event, tick < life->lost_until ? STATE_LOST :
							   life->states[tick]);
	if (!life->captured && end > life->lost_until)
		stage_capture(&event, "", name);
	event.flags = open ? STACKSAMPLER_F_OPEN : 0;
	collector_event(life->stage.collector, &event);
	life->reported = end;
	life->captured = true;
	life->open = open;
}

/* A tick that a STATUS has confirmed stays known, even if later called lost. */
static void lose(struct life *life, u64 end)
{
	for (u64 tick = MAX(life->reported, life->vouched); tick < end; tick++)
		life->states[tick] = STATE_LOST;
	life->lost_until = end;
}

static void drain(struct life *life, u64 end, bool off_cpu)
{
	bool unchanged =
		life->open && life->reported > life->lost_until && off_cpu &&
		life->states[end - 1] == life->states[life->reported - 1];

	if (!unchanged && life->reported < end)
		report(life, end, off_cpu);
	collector_reach(life->stage.collector, end, life->stage.outsiders);
	life->vouched = end;
}

static void live(struct life *life, GRand *r)
{
	for (u64 tick = 0, spell = 0; tick < TICKS; spell++) {
		bool running = !g_rand_int_range(r, 0, 3);
		u64 woken = tick + g_rand_int_range(r, 0, 20);
		u64 end = running ?
				  tick + 1 :
				  woken + g_rand_int_range(r, woken == tick, 4);

		life->captured = false;
		for (; tick < MIN(end, TICKS); tick++) {
			life->states[tick] = running	  ? STATE_RUNNING :
					     tick < woken ? STATE_SLEEPING :
							    STATE_RUNNABLE;
			life->spells[tick] = spell;
			if (!running && !g_rand_int_range(r, 0, 5))
				drain(life, tick + 1, true);
		}
		if (g_rand_int_range(r, 0, 8))
			report(life, tick, false);
		else
			lose(life, tick);
	}
	drain(life, TICKS, false);
	collector_finish(life->stage.collector);
}

TEST(every_tick_has_its_state_and_stack)
{
	for (u32 seed = 0; seed < ROUNDS; seed++) {
		g_autoptr(GRand) r = g_rand_new_with_seed(seed);
		struct life life = {};
		struct run run;

		stage_init(&life.stage);
		live(&life, r);
		ASSERT_EQ(TICKS, thread_end_tick(life.stage.profile, 1));
		for (u64 tick = 0; tick < TICKS; tick++) {
			g_autofree char *name =
				g_strdup_printf("spell%u", life.spells[tick]);

			ASSERT_TRUE(thread_run_at(life.stage.profile, 1, tick,
						  &run));
			ASSERT_EQ(life.states[tick], run.state)
			TH_LOG("seed %u, tick %" PRIu64, seed, tick);
			ASSERT_STREQ(run.state == STATE_LOST ? "" : name,
				     stage_stack(&life.stage, run.user_stack));
		}
		stage_deinit(&life.stage);
	}
}

TEST(only_shed_ticks_go_to_the_sample_after_them)
{
	for (int shed = 0; shed < 2; shed++) {
		struct event event = stage_event(1, 0);
		struct stage stage;
		struct run run;

		stage_init(&stage);
		event.flags |= shed ? STACKSAMPLER_F_SHED : 0;
		for (int tick = 0; tick < 12; tick++)
			add_tick(&event, tick == 9 ? STATE_RUNNING : STATE_LOST);
		stage_capture(&event, "", "main");
		collector_event(stage.collector, &event);
		collector_reach(stage.collector, 12, stage.outsiders);
		for (u64 tick = 0; tick < 12; tick++) {
			bool sampled = shed ? tick <= 9 : tick == 9;

			ASSERT_TRUE(thread_run_at(stage.profile, 1, tick, &run));
			EXPECT_EQ(sampled ? STATE_RUNNING : STATE_LOST,
				  run.state);
			EXPECT_EQ(sampled && shed, !!(run.flags & RUN_SHED));
		}
		stage_deinit(&stage);
	}
}

TEST(exec_from_a_worker_makes_a_new_thread)
{
	struct stage stage;

	stage_init(&stage);
	for (u64 tick = 0; tick < 2; tick++) {
		struct event event = stage_event(1, tick);

		event.tid -= tick;
		add_tick(&event, STATE_RUNNING);
		stage_capture(&event, "", "main");
		collector_event(stage.collector, &event);
	}
	EXPECT_EQ(1, thread_by_tid(stage.profile, STAGE_TGID + 1, 0));
	EXPECT_EQ(1, thread_end_tick(stage.profile, 1));
	EXPECT_EQ(2, thread_by_tid(stage.profile, STAGE_TGID, 1));
	stage_deinit(&stage);
}

TEST_HARNESS_MAIN
