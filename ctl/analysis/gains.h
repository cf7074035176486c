/* SPDX-License-Identifier: GPL-2.0 */
/* Ranks lines or functions, devices and limits by their share of the critical path. */
#ifndef SAMPCTL_ANALYSIS_GAINS_H
#define SAMPCTL_ANALYSIS_GAINS_H

#include "analysis/chains.h"
#include "analysis/critical.h"
#include "analysis/usage.h"

/* Past this share, sampling cannot tell how little would be left. */
#define GAIN_MAX_SHARE 0.99

/* A place in the code, or else something that chains end at. */
struct gain {
	const struct place *place;
	struct critical_root root; /* Without a place, one such end. */
	struct tally total;
	u64 self; /* The samples in which it is innermost. */
	u64 unknown; /* Those of @total that have no known root. */

	/* The threads that have most of a place's samples; NULL if none do. */
	const char *threads;
	bool numbered; /* @threads is the stem of several names. */
	u32 hops; /* The most links from a selected thread to those. */
	bool telling; /* See place_is_telling(). */
};

struct gains {
	struct tally path; /* The samples on the path: shares are of these. */
	struct tally kinds[NR_ROOT_KINDS]; /* All samples, by their roots. */
	/* The samples of other threads that feed the selected ones, by their links. */
	u64 stages[CHAIN_MAX_LENGTH + 1];
	double mean_threads; /* How many selected threads lived at once. */
	u64 draws; /* If not 0, only so many waiting samples were followed. */
	u32 unsampled; /* The name of the thread most awaited but not sampled. */
	GArray *ranked; /* struct gain, the greatest first. */

	struct usage *usage;
};

/* Of the whole selection of @groups or, unless it is NULL, of @only. */
struct gains *gains_create(struct groups *groups, const struct group *only,
			   enum grain grain);
void gains_destroy(struct gains *gains);
DEFINE_DESTROY(gains)

static inline const struct gain *gain_at(const struct gains *gains, u32 index)
{
	return &g_array_index(gains->ranked, struct gain, index);
}

void gains_rank_by_self(struct gains *gains);

/* The share that @part has of the path. */
struct estimate gains_estimate(const struct gains *gains,
			       const struct tally *part);

/* The shares that are not counted for a row, yet may leave the path with it. */
struct gain_doubt {
	double unknown; /* With no known root. */
	/* Of a pipeline's later stages, which may overlap once they are fed sooner. */
	double stages;
	bool matters; /* They are a tenth or more of what would be left. */
};

struct gain_doubt gains_doubt(const struct gains *gains, const struct gain *gain);

/* How many times faster the path would be without @share. NAN if unbounded. */
double speedup_without(double share);

#endif
