/* SPDX-License-Identifier: GPL-2.0 */
/* Turns records into bytes and back. */
#ifndef SAMPCTL_RECORDING_CODEC_H
#define SAMPCTL_RECORDING_CODEC_H

#include <glib.h>

#include "recording/record.h"
#include "recording/schema.h"

void record_encode(GByteArray *out, const struct record *record);

struct decoder {
	const u8 *at;
	const u8 *end;
	/* How many of each type came before, in this chunk or an earlier one. */
	u32 counts[NR_RECORD_TYPES];
};

enum decoded {
	DECODED_RECORD,
	DECODED_UNKNOWN, /* A record type of a later release. It was skipped. */
	DECODED_INVALID,
};

/* Takes the next record. Its text points into the decoder's bytes. */
enum decoded record_decode(struct decoder *decoder, struct record *record);

#endif
