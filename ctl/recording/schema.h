/* SPDX-License-Identifier: GPL-2.0 */
/* Describes the fields of each type of record, and their limits. */
#ifndef SAMPCTL_RECORDING_SCHEMA_H
#define SAMPCTL_RECORDING_SCHEMA_H

#include "recording/record.h"

/* Longer text is cut. A record that passes any other limit is refused. */
#define RECORDING_MAX_TEXT 16384
#define RECORDING_MAX_HZ 1000000
#define RECORDING_MAX_TICK (UINT64_C(1) << 40)
#define RECORDING_MAX_TIME (UINT64_C(1) << 61)
#define SCHEMA_MAX_FIELDS 32

enum field_kind {
	FIELD_NUMBER, /* At most @limit. */
	/* A value past @limit is from a later release, and reads as 0. */
	FIELD_OPEN_ENUM,
	FIELD_SIGNED_TIME,
	FIELD_REFERENCE, /* 0, or the number of a record of type @limit. */
	FIELD_REQUIRED, /* The same, but never 0. */
	FIELD_TEXT,
};

struct field {
	enum field_kind kind;
	u16 offset; /* In struct record. */
	u16 size;
	u64 limit;
};

struct schema {
	const struct field *fields;
	size_t nr_fields;
};

/* The fields of each type of record, in the order in which they are stored. */
extern const struct schema schemas[NR_RECORD_TYPES];

#endif
