/* SPDX-License-Identifier: GPL-2.0 */
/* Reads the attributes of requests, and explains each refusal. */
#ifndef _SS_REQUEST_H
#define _SS_REQUEST_H

#include <net/genetlink.h>

#include "session/session.h"

/* On success, its targets need ss_targets_put(). */
int ss_request_config(struct genl_info *info, struct ss_config *config);

/* Returns how many words there are. Call ss_words_put() even on failure. */
int ss_request_words(struct genl_info *info, struct ss_word *words);

/* Follows each thread that the request names. */
int ss_request_follow(struct genl_info *info, struct ss_session *session);

extern const struct nla_policy ss_word_policy[STACKSAMPLER_A_WORD_MAX + 1];

#endif
