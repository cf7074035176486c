/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A workload of the incidents is a table of scenes, of which its argument names
 * one. Threads and functions are named for a business, never for the fault, so
 * that a headline cannot get a required word by quoting them.
 */
#ifndef SELFTESTS_INCIDENTS_SCENE_H
#define SELFTESTS_INCIDENTS_SCENE_H

#include "workload.h"

struct scene {
	const char *name;
	void (*play)(void);
};

static inline int play_unrenamed(const struct scene *scenes, size_t count,
				 const char *name)
{
	for (size_t i = 0; name && i < count; i++) {
		if (!strcmp(scenes[i].name, name)) {
			scenes[i].play();
			return EXIT_SUCCESS;
		}
	}
	errx(2, "the argument must name a scene");
}

static inline int play_scene(const struct scene *scenes, size_t count,
			     const char *name)
{
	prctl(PR_SET_NAME, "app");
	return play_unrenamed(scenes, count, name);
}

static inline void spawn_many(int count, const char *name, void *(*fn)(void *))
{
	for (long i = 0; i < count; i++)
		spawn(name, fn, (void *)i);
}

/* A bystander that wakes more often than any other thread. */
static inline void *keep_house(void *unused)
{
	for (;;)
		usleep(10000);
	return unused;
}

#endif
