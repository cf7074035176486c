// SPDX-License-Identifier: GPL-2.0
/* Goes through the members of a type, and prints each whose bits are all known. */
#include "values/format.h"

#include <float.h>

#include "recording/value_names.h"

/* A type can be made to contain itself. */
#define MAX_PARTS 256

struct formatter {
	GString *text;
	const struct value_bits *bits;
	const struct pointer_namer *namer;
	u32 nr_parts;
	u32 states[NR_VALUE_STATES]; /* How many scalars are in each. */
};

static void put_part(struct formatter *f, const struct value_type *type,
		     u64 first_bit, u64 nr_bits);

static void put_name(struct formatter *f, const char *name)
{
	g_string_append_len(f->text, name, strnlen(name, MAX_VALUE_TEXT + 1));
}

/* Prints why not, unless the bits are known. */
static bool check_known(struct formatter *f, u64 first_bit, u64 nr_bits)
{
	enum value_state state = bits_state(f->bits, first_bit, nr_bits);

	f->states[state]++;
	if (state != VALUE_KNOWN)
		g_string_append_printf(f->text, "<%s>", value_state_names[state]);
	return state == VALUE_KNOWN;
}

static void put_not_shown(struct formatter *f)
{
	f->states[VALUE_NOT_SHOWN]++;
	g_string_append_printf(f->text, "<%s>",
			       value_state_names[VALUE_NOT_SHOWN]);
}

static u64 low_bits(u64 number, u64 nr_bits)
{
	return nr_bits < 64 ? number & ((UINT64_C(1) << nr_bits) - 1) : number;
}

static void put_decimal(struct formatter *f, __uint128_t magnitude, bool negative)
{
	char digits[sizeof("-340282366920938463463374607431768211455")];
	char *end = digits + sizeof(digits), *at = end;

	do {
		*--at = (char)('0' + magnitude % 10);
		magnitude /= 10;
	} while (magnitude);
	if (negative)
		*--at = '-';
	g_string_append_len(f->text, at, end - at);
}

static void put_integer(struct formatter *f, u64 number, u64 nr_bits,
			bool is_signed)
{
	bool negative = is_signed && number >> (nr_bits - 1);

	put_decimal(f, negative ? low_bits(-number, nr_bits) : number, negative);
}

static void put_wide_integer(struct formatter *f, u64 first_bit, bool is_signed)
{
	__uint128_t number =
		(__uint128_t)bits_number(f->bits, first_bit + 64, 64) << 64 |
		bits_number(f->bits, first_bit, 64);
	bool negative = is_signed && number >> 127;

	put_decimal(f, negative ? -number : number, negative);
}

/* With the fewest digits that read back as the same number. */
static void put_float(struct formatter *f, u64 number, bool is_single)
{
	char format[8], text[G_ASCII_DTOSTR_BUF_SIZE];
	double value;
	float single;

	memcpy(&value, &number, sizeof(value));
	memcpy(&single, &number, sizeof(single));
	if (is_single)
		value = single;
	for (int digits = is_single ? FLT_DIG : DBL_DIG;
	     digits <= DBL_DECIMAL_DIG; digits++) {
		g_snprintf(format, sizeof(format), "%%.%dg", digits);
		g_ascii_formatd(text, sizeof(text), format, value);
		if (is_single ? (float)g_ascii_strtod(text, NULL) == single :
				g_ascii_strtod(text, NULL) == value)
			break;
	}
	g_string_append(f->text, text);
}

/* "(READ | WRITE)", if each enumerator is one bit and they make up @number. */
static bool put_flags(struct formatter *f, const struct value_type *type,
		      u64 number)
{
	const char *separator = "(";
	u64 all = 0;

	for (u32 i = 0; i < type->members->len; i++) {
		u64 value = type_member(type, i)->value;

		if (value & (value - 1))
			return false;
		all |= value;
	}
	if (!number || number & ~all)
		return false;
	for (u32 i = 0; i < type->members->len; i++) {
		if (!(number & type_member(type, i)->value))
			continue;
		number &= ~type_member(type, i)->value;
		g_string_append(f->text, separator);
		put_name(f, type_member(type, i)->name);
		separator = " | ";
	}
	g_string_append_c(f->text, ')');
	return true;
}

static void put_enum(struct formatter *f, const struct value_type *type,
		     u64 number, u64 nr_bits)
{
	/* A bit-field is narrower than the enumerators that it is compared with. */
	u64 sign = type->is_signed ? UINT64_C(1) << (nr_bits - 1) : 0;
	u64 whole = (number ^ sign) - sign;

	for (u32 i = 0; i < type->members->len; i++) {
		if (!low_bits(type_member(type, i)->value ^ whole,
			      type->size * 8)) {
			put_name(f, type_member(type, i)->name);
			return;
		}
	}
	if (!put_flags(f, type, number))
		put_integer(f, number, nr_bits, type->is_signed);
}

static void put_pointer(struct formatter *f, u64 addr, bool is_reference)
{
	g_autofree char *name = addr ? f->namer->name(f->namer->data, addr) :
				       NULL;

	g_string_append_printf(f->text, "%s0x%" PRIx64, is_reference ? "@" : "",
			       addr);
	/* A long name must not cost the address. */
	if (name && strlen(name) <= MAX_VALUE_TEXT / 4)
		g_string_append_printf(f->text, " <%s>", name);
}

static void put_scalar(struct formatter *f, const struct value_type *type,
		       u64 first_bit, u64 nr_bits)
{
	u64 number;

	if (!check_known(f, first_bit, nr_bits))
		return;
	if (nr_bits > 64) {
		put_wide_integer(f, first_bit, type->is_signed);
		return;
	}
	number = bits_number(f->bits, first_bit, nr_bits);
	if (type->kind == TYPE_FLOAT)
		put_float(f, number, type->size == sizeof(float));
	else if (type->kind == TYPE_ENUM)
		put_enum(f, type, number, nr_bits);
	else if (type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE)
		put_pointer(f, number, type->kind == TYPE_REFERENCE);
	else if (type->kind == TYPE_BOOLEAN && number <= 1)
		g_string_append(f->text, number ? "true" : "false");
	else
		put_integer(f, number, nr_bits, type->is_signed);
	if (type->kind == TYPE_CHARACTER && number >= ' ' && number <= '~')
		g_string_append_printf(f->text, " '%s%c'",
				       strchr("'\\", (int)number) ? "\\" : "",
				       (int)number);
}

/* Up to the first NUL. */
static void put_string(struct formatter *f, u64 first_bit, u64 size)
{
	char raw[MAX_VALUE_SIZE + 1] = "";
	g_autofree char *escaped = NULL;

	if (!check_known(f, first_bit, size * 8))
		return;
	for (u64 i = 0; i < size; i++)
		raw[i] = (char)bits_number(f->bits, first_bit + i * 8, 8);
	escaped = g_strescape(raw, NULL);
	g_string_append_printf(f->text, "\"%s\"", escaped);
}

static void put_array(struct formatter *f, const struct value_type *type,
		      u64 first_bit)
{
	const struct value_type *element = type->element;

	if (element->kind == TYPE_CHARACTER && element->size == 1) {
		put_string(f, first_bit, type->size);
		return;
	}
	g_string_append_c(f->text, '{');
	for (u64 offset = 0; offset < type->size; offset += element->size) {
		g_string_append(f->text, offset ? ", " : "");
		put_part(f, element, first_bit + offset * 8, 0);
	}
	g_string_append_c(f->text, '}');
}

/* Rust numbers the fields of a tuple from __0. */
static bool is_tuple(const struct value_type *type)
{
	return type->members->len &&
	       !g_strcmp0(type_member(type, 0)->name, "__0");
}

static void put_struct(struct formatter *f, const struct value_type *type,
		       u64 first_bit)
{
	bool tuple = is_tuple(type);

	g_string_append_c(f->text, tuple ? '(' : '{');
	for (u32 i = 0; i < type->members->len && f->nr_parts <= MAX_PARTS; i++) {
		const struct type_member *member = type_member(type, i);

		g_string_append(f->text, i ? ", " : "");
		if (member->name && !tuple) {
			g_string_append(f->text, member->is_base ? "<" : "");
			put_name(f, member->name);
			g_string_append(f->text,
					member->is_base ? "> = " : " = ");
		}
		put_part(f, member->type, first_bit + member->first_bit,
			 member->nr_bits);
	}
	g_string_append_c(f->text, tuple ? ')' : '}');
}

static const struct type_member *find_variant(const struct value_type *type,
					      u64 tag, u64 nr_bits)
{
	const struct type_member *found = NULL;

	for (u32 i = 0; i < type->members->len; i++) {
		const struct type_member *variant = type_member(type, i);

		if (!variant->has_value)
			found = variant;
		else if (!low_bits(variant->value ^ tag, nr_bits))
			return variant;
	}
	return found;
}

/* "None", "Some(5)" or "Move {x = 1, y = 2}". */
static void put_variant(struct formatter *f, const struct value_type *type,
			u64 first_bit)
{
	u64 tag_bit = first_bit + type->tag.first_bit;
	u64 nr_bits = type->tag.type ? type->tag.type->size * 8 : 0;
	const struct type_member *variant = NULL;

	if (type->tag.type ? nr_bits && nr_bits <= 64 : type->members->len == 1) {
		if (!check_known(f, tag_bit, nr_bits))
			return;
		variant = find_variant(type,
				       bits_number(f->bits, tag_bit, nr_bits),
				       nr_bits);
	}
	if (!variant || !variant->name || variant->type->kind != TYPE_STRUCT) {
		put_not_shown(f);
		return;
	}
	put_name(f, variant->name);
	if (!variant->type->members->len)
		return;
	g_string_append(f->text, is_tuple(variant->type) ? "" : " ");
	put_part(f, variant->type, first_bit + variant->first_bit, 0);
}

/* @nr_bits is 0 but for a bit-field. */
static void put_part(struct formatter *f, const struct value_type *type,
		     u64 first_bit, u64 nr_bits)
{
	if (f->nr_parts++ >= MAX_PARTS)
		return;
	if (type->kind == TYPE_OTHER || nr_bits > MIN(type->size * 8, 64))
		put_not_shown(f);
	else if (type->kind == TYPE_ARRAY)
		put_array(f, type, first_bit);
	else if (type->kind == TYPE_STRUCT)
		put_struct(f, type, first_bit);
	else if (type->kind == TYPE_VARIANTS)
		put_variant(f, type, first_bit);
	else
		put_scalar(f, type, first_bit, nr_bits ?: type->size * 8);
}

enum value_state format_value(GString *text, const struct value_type *type,
			      const struct value_bits *bits,
			      const struct pointer_namer *namer)
{
	struct formatter f = { .text = g_string_truncate(text, 0),
			       .bits = bits,
			       .namer = namer };

	put_part(&f, type, 0, 0);
	if (!f.states[VALUE_KNOWN]) {
		if (f.states[VALUE_UNAVAILABLE])
			return VALUE_UNAVAILABLE;
		if (f.states[VALUE_OPTIMIZED_OUT])
			return VALUE_OPTIMIZED_OUT;
		if (f.states[VALUE_NOT_SHOWN])
			return VALUE_NOT_SHOWN;
	}
	return f.nr_parts > MAX_PARTS || text->len > MAX_VALUE_TEXT ?
		       VALUE_NOT_SHOWN :
		       VALUE_KNOWN;
}
