/* SPDX-License-Identifier: GPL-2.0 */
/* What sampctl allows itself only while its main thread is behind. */
#ifndef SAMPCTL_COLLECT_CATCH_UP_H
#define SAMPCTL_COLLECT_CATCH_UP_H

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>

struct catch_up {
	pid_t main_tid;
	int main_nice;
	atomic_bool active;
};

/* The drainer calls begin(), and the main thread the other two. */
void catch_up_init(struct catch_up *catch_up, int main_nice);
void catch_up_begin(struct catch_up *catch_up);
void catch_up_end(struct catch_up *catch_up);

/* An empty buffer for the backlog, with room for @size bytes. */
GByteArray *catch_up_buffer(const struct catch_up *catch_up, guint size);

#endif
