// SPDX-License-Identifier: GPL-2.0
/* Chooses the one gain that the summary gives, and words it. */
#include "output/gain_text.h"

#include <math.h>

#include "output/frames.h"
#include "output/root_text.h"
#include "profile/pattern.h"

/* With fewer ticks, or a smaller share, the figure would be mostly chance. */
#define MIN_TICKS 50
#define MIN_SHARE 0.05
/* A line with this much of its function's computing is named in its place. */
#define MOST_OF_BODY 0.8

/* What could be removed, and the samples that would go with it. */
struct fix {
	char *text;
	struct tally tally;
	const struct gain *gain; /* Its row, or that of its main line. */
};

/* The samples that are innermost in those lines of a function that compute. */
struct function_body {
	struct function_body_key {
		const char *name;
		const char *object;
	} key;
	struct tally self;
	const struct gain *line; /* The one that has most of them. */
};

struct word word_speedup(double speedup)
{
	struct word word;

	g_snprintf(word.text, sizeof(word.text), "%.*f",
		   (speedup < 1.995) + (speedup < 9.95), speedup);
	return word;
}

char *gain_threads_text(const struct gain *gain)
{
	return gain->threads ? g_strconcat(gain->threads,
					   gain->numbered ? "*" : "", NULL) :
			       NULL;
}

static const struct gain *top_line(const struct gains *gains)
{
	for (u32 i = 0; i < gains->ranked->len; i++) {
		if (gain_at(gains, i)->place)
			return gain_at(gains, i);
	}
	return NULL;
}

static struct function_body top_body(const struct gains *gains)
{
	struct intern *bodies __destroy(intern) =
		intern_create_for(struct function_body);
	struct function_body top = {};

	for (u32 i = 0; i < gains->ranked->len; i++) {
		const struct place *place = gain_at(gains, i)->place;
		struct function_body *body;
		const u64 *states;

		if (!place)
			continue;
		states = place->self.states;
		if (2 * (states[STATE_RUNNING] + states[STATE_RUNNABLE]) <=
		    place->self.samples)
			continue;
		body = intern_entry(bodies, &(struct function_body_key){
						    place->key.name,
						    place->key.object });
		body->line = body->line ?: gain_at(gains, i);
		tally_add(&body->self, &place->self);
		if (body->self.samples > top.self.samples)
			top = *body;
	}
	return top;
}

/* A wait is at one line, but computing may be spread over a whole function. */
static struct fix fix_of_code(const struct gains *gains, const struct group *group)
{
	const struct gain *line = top_line(gains);
	struct function_body body = top_body(gains);
	bool spread = false;
	g_autofree char *place = NULL;
	g_autofree char *threads = NULL;
	const struct frame *frame;

	if (body.line && body.self.samples > line->self) {
		line = body.line;
		spread = share_of(line->self, body.self.samples) < MOST_OF_BODY;
	}
	frame = line ? line->place->frame : NULL;
	/* An address, or an interpreter's loop, is nothing that its user could fix. */
	if (!frame || !frame->named ||
	    frame_is_interpreter(gains->usage->profile, frame))
		return (struct fix){};
	place = spread ? g_strdup_printf("the body of %.*s",
					 function_name_length(frame->name),
					 frame->name) :
			 frame_brief(frame);
	if (line->threads != group->name && line->threads != group->key.role.stem)
		threads = gain_threads_text(line);
	return (struct fix){
		threads ? g_strdup_printf("%s in \"%s\"", place, threads) :
			  g_strdup(place),
		spread ? body.self : line->total,
		line,
	};
}

static struct fix fix_of_end(const struct gains *gains, enum root_kind kind)
{
	for (u32 i = 0; i < gains->ranked->len; i++) {
		const struct gain *gain = gain_at(gains, i);

		if (!gain->place && gain->root.kind == kind)
			return (struct fix){ root_text(gains->usage->profile,
						       &gain->root),
					     gain->total, gain };
	}
	return (struct fix){};
}

static struct fix top_fix(const struct gains *gains, const struct finding *finding)
{
	if (finding->kind == VERDICT_QUEUEING)
		return fix_of_end(gains, ROOT_CPU);
	if (finding->kind == VERDICT_THROTTLED)
		return fix_of_end(gains, ROOT_LIMIT);
	return fix_of_code(gains, finding->group);
}

static bool could_be_faster(const struct verdict *verdict)
{
	enum verdict_kind kind = verdict->kind;

	if (kind != VERDICT_COMPUTING && kind != VERDICT_WAITING &&
	    kind != VERDICT_QUEUEING && kind != VERDICT_THROTTLED)
		return false;
	/* Threads that are stuck have no speed to multiply. */
	return verdict->ticks >= MIN_TICKS &&
	       !group_never_ran(verdict->findings[0].group);
}

/* "Up to" is no bound if much of what would be left may go too. */
static char *doubt_text(const struct gains *gains, const struct gain *gain)
{
	struct gain_doubt doubt = gains_doubt(gains, gain);

	if (!doubt.matters)
		return g_strdup("");
	return g_strdup_printf("; perhaps more, as another %s %s",
			       word_percent(fmax(doubt.unknown, doubt.stages)).text,
			       doubt.unknown >= doubt.stages ?
				       "has no known root" :
				       "is in later stages");
}

/* A fix would then get the group's work done sooner, but bring no more of it. */
static bool is_often_idle(const struct gains *gains)
{
	return share_of(gains->kinds[ROOT_IDLE].samples, gains->path.samples) >=
	       MIN_SHARE;
}

char *top_gain_text(const struct verdict *verdict)
{
	const struct group *group = verdict->findings[0].group;
	struct gains *gains __destroy(gains) = NULL;
	g_autofree char *what = NULL;
	g_autofree char *doubt = NULL;
	struct estimate estimate;
	double speedup;
	struct fix fix;

	if (verdict->causes || !could_be_faster(verdict))
		return NULL;
	gains = gains_create(verdict->waits->groups, group, BY_LINE);
	gains_rank_by_self(gains);
	fix = top_fix(gains, &verdict->findings[0]);
	what = fix.text;
	estimate = gains_estimate(gains, &fix.tally);
	if (!what || estimate.share < MIN_SHARE)
		return NULL;
	speedup = speedup_without(estimate.share);
	if (isnan(speedup))
		return g_strdup_printf("%s is %s of the critical path of \"%s\"",
				       what, word_percent(estimate.share).text,
				       group->label);
	doubt = doubt_text(gains, fix.gain);
	return g_strdup_printf(
		"\"%s\" up to %s times faster without %s (%s of the critical path%s%s)",
		group->label, word_speedup(speedup).text, what,
		word_estimate(estimate).text,
		is_often_idle(gains) ? ", waits for work left out" : "", doubt);
}
