/* SPDX-License-Identifier: GPL-2.0 */
/* The catalogue's kinds of wait, sorted into as few as colours can tell apart. */
#ifndef SAMPCTL_EXPORT_HTML_REASON_H
#define SAMPCTL_EXPORT_HTML_REASON_H

#include "profile/profile.h"

/* In the order of REASONS in page/data.js. */
enum page_reason {
	REASON_RUNNING,
	REASON_QUEUEING,
	REASON_LOCK,
	REASON_SIGNAL, /* A condition, a semaphore or a barrier. */
	REASON_PEER,
	REASON_DISK,
	REASON_MEMORY,
	REASON_STOPPED, /* Or held back by a CPU quota. */
	REASON_SLEEP,
	REASON_OTHER,
	REASON_IDLE,
	REASON_LOST,
};

/* @idle: the run waits for work. */
enum page_reason reason_of(const struct run *run, bool idle);

#endif
