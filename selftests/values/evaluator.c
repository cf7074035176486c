// SPDX-License-Identifier: GPL-2.0
/* Values that a test scatters over registers and the stack are read back, or unknown. */
#include <dwarf.h>
#include <math.h>

#include "lib/harness.h"
#include "values/made_up.h"

#define STACK_SIZE 128
#define ROUNDS 3000

static const struct value_type long_type = { TYPE_INTEGER, true, 8 };
static const struct value_type int_type = { TYPE_INTEGER, true, 4 };

static u64 random_word(GRand *r)
{
	u64 word = (u64)g_rand_int(r) << 32 | g_rand_int(r);

	return (s64)word >> g_rand_int_range(r, 0, 64);
}

static void add_op(GArray *ops, u8 atom, u64 number, u64 number2)
{
	g_array_append_vals(ops, &(Dwarf_Op){ atom, number, number2 }, 1);
}

/* Frees @place. The text lasts until the next call. */
static const char *text_of(const struct value_frame *frame,
			   struct value_place *place,
			   const struct value_type *type)
{
	static char *text;

	g_free(text);
	text = evaluate(frame, place, type);
	g_free(place);
	return text;
}

static const char *constant_text(u64 number, const struct value_type *type)
{
	struct frame_state state = made_up_state(&arch_x86_64, NULL, 0);

	return text_of(&(struct value_frame){ &state },
		       PLACE({ DW_OP_constu, number }, { DW_OP_stack_value }),
		       type);
}

/* A struct of bit-fields, each in a piece of its own. */
struct scattering {
	GRand *r;
	struct frame_state state;
	u8 stack[STACK_SIZE];
	GArray *ops;
	u32 nr_members; /* Member n has register n, and word n of the stack. */
};

/* Puts @value somewhere, @skip bits up. Returns why it is unknown, or NULL. */
static const char *hide(struct scattering *s, u64 value, u32 skip)
{
	u32 reg = s->nr_members, slot = 8 * s->nr_members;

	value <<= skip;
	s->state.machine.regs[reg] = value;
	memcpy(s->stack + slot, &value, sizeof(value));
	switch (g_rand_int_range(s->r, 0, 10)) {
	case 0:
		return "<optimized out>";
	case 1:
		add_op(s->ops, DW_OP_reg0 + reg, 0, 0);
		s->state.known &= ~REG_BIT(reg);
		return "<unavailable>";
	case 2:
		/* The first of arm64's vector registers. */
		add_op(s->ops, DW_OP_regx, 64, 0);
		return "<unavailable>";
	case 3:
		add_op(s->ops, DW_OP_breg31,
		       g_rand_boolean(s->r) ? -8 : STACK_SIZE, 0);
		return "<unavailable>";
	case 4:
		add_op(s->ops, DW_OP_reg0 + reg, 0, 0);
		return NULL;
	case 5:
		add_op(s->ops, DW_OP_fbreg,
		       (u64)MADE_UP_SP + slot - MADE_UP_CFA, 0);
		return NULL;
	case 6:
		add_op(s->ops, DW_OP_bregx, arch_arm64.sp, slot);
		return NULL;
	case 7:
		add_op(s->ops, DW_OP_implicit_value, 8,
		       (uintptr_t)s->stack + slot);
		return NULL;
	case 8:
		s->state.machine.regs[reg] -= 1000;
		add_op(s->ops, DW_OP_breg0 + reg, 1000, 0);
		break;
	default:
		add_op(s->ops, DW_OP_constu, value, 0);
	}
	add_op(s->ops, DW_OP_stack_value, 0, 0);
	return NULL;
}

/* Returns whether the new member is known. */
static bool add_member(struct scattering *s, struct value_type *type,
		       u64 *first_bit, GString *expected)
{
	static const struct value_type unsigned_type = { TYPE_INTEGER, false, 8 };
	bool in_bytes = g_rand_boolean(s->r), is_signed = g_rand_boolean(s->r);
	u32 bits = in_bytes ? 8 << g_rand_int_range(s->r, 0, 4) :
			      g_rand_int_range(s->r, 1, 65);
	u32 skip = in_bytes ? 0 : g_rand_int_range(s->r, 0, 65 - bits);
	u64 value = random_word(s->r), top = value << (64 - bits);
	const char *unknown = hide(s, value, skip);
	struct type_member member = { "m",
				      is_signed ? &long_type : &unsigned_type,
				      *first_bit, bits };

	add_op(s->ops, in_bytes ? DW_OP_piece : DW_OP_bit_piece,
	       in_bytes ? bits / 8 : bits, skip);
	g_array_append_val(type->members, member);
	*first_bit += bits;

	g_string_append(expected, s->nr_members++ ? ", m = " : "{m = ");
	if (unknown)
		g_string_append(expected, unknown);
	else if (is_signed)
		g_string_append_printf(expected, "%" PRId64,
				       (s64)top >> (64 - bits));
	else
		g_string_append_printf(expected, "%" PRIu64, top >> (64 - bits));
	return !unknown;
}

TEST(scattered_members_are_true_or_unknown)
{
	g_autofree struct value_place *base = PLACE({ DW_OP_call_frame_cfa });
	g_autoptr(GRand) r = seeded_random();

	for (int round = 0; round < ROUNDS; round++) {
		g_autoptr(GArray)
			ops = g_array_new(FALSE, FALSE, sizeof(Dwarf_Op));
		g_autoptr(GArray) members =
			g_array_new(FALSE, FALSE, sizeof(struct type_member));
		g_autoptr(GString) expected = g_string_new(NULL);
		struct value_type type = { TYPE_STRUCT, .size = 64,
					   .members = members };
		struct scattering s = { r, .ops = ops };
		bool any_known = false;
		u64 bits = 0;

		s.state = made_up_state(&arch_arm64, s.stack, STACK_SIZE);
		for (int left = g_rand_int_range(r, 1, 9); left; left--)
			any_known |= add_member(&s, &type, &bits, expected);
		g_string_append_c(expected, '}');
		if (!any_known)
			g_string_assign(expected,
					strstr(expected->str, "unavailable") ?
						"<unavailable>" :
						"<optimized out>");
		ASSERT_STREQ(expected->str,
			     text_of(&(struct value_frame){ &s.state,
							    .base = base },
				     made_up_place((Dwarf_Op *)ops->data, ops->len),
				     &type));
	}
}

/* Appends a random expression, and returns what C makes of it with @bits bits. */
static s64 add_expression(GRand *r, GArray *ops, int bits, int depth)
{
	static const u8 atoms[] = { DW_OP_plus, DW_OP_minus, DW_OP_mul,
				    DW_OP_div,	DW_OP_xor,   DW_OP_lt,
				    DW_OP_abs,	DW_OP_shra };
	u8 atom = atoms[g_rand_int_range(r, 0, G_N_ELEMENTS(atoms))];
	__int128_t a, b = g_rand_int_range(r, 1, 32), result;

	if (!depth) {
		result = (s64)random_word(r);
		add_op(ops, DW_OP_consts, result, 0);
		return bits == 32 ? (s32)result : (s64)result;
	}
	a = add_expression(r, ops, bits, depth - 1);
	if (atom == DW_OP_div && g_rand_boolean(r))
		b = -b;
	if (atom == DW_OP_div || atom == DW_OP_shra)
		add_op(ops, DW_OP_consts, b, 0);
	else if (atom != DW_OP_abs)
		b = add_expression(r, ops, bits, depth - 1);
	add_op(ops, atom, 0, 0);
	result = atom == DW_OP_plus  ? a + b :
		 atom == DW_OP_minus ? a - b :
		 atom == DW_OP_mul   ? a * b :
		 atom == DW_OP_div   ? a / b :
		 atom == DW_OP_xor   ? a ^ b :
		 atom == DW_OP_lt    ? a < b :
		 atom == DW_OP_abs   ? ABS(a) :
				       a >> b;
	return bits == 32 ? (s32)result : (s64)result;
}

TEST(arithmetic_is_that_of_the_word_size)
{
	g_autoptr(GRand) r = seeded_random();

	for (int round = 0; round < ROUNDS; round++) {
		g_autoptr(GArray)
			ops = g_array_new(FALSE, FALSE, sizeof(Dwarf_Op));
		bool narrow = round % 2;
		struct frame_state state =
			made_up_state(narrow ? &arch_i386 : &arch_x86_64, NULL,
				      0);
		g_autofree char *expected =
			g_strdup_printf("%" PRId64,
					add_expression(r, ops, narrow ? 32 : 64,
						       3));

		add_op(ops, DW_OP_stack_value, 0, 0);
		ASSERT_STREQ(expected,
			     text_of(&(struct value_frame){ &state },
				     made_up_place((Dwarf_Op *)ops->data, ops->len),
				     narrow ? &int_type : &long_type));
	}
}

TEST(floats_read_back_the_same)
{
	const struct value_type single = { TYPE_FLOAT, .size = 4 };
	const struct value_type wide = { TYPE_FLOAT, .size = 8 };
	g_autoptr(GRand) r = seeded_random();

	for (int round = 0; round < ROUNDS; round++) {
		union {
			u64 bits;
			double wide;
			float single;
		} in = { (u64)g_rand_int(r) << 32 | g_rand_int(r) };

		ASSERT_TRUE(isnan(in.wide) ||
			    in.wide ==
				    strtod(constant_text(in.bits, &wide), NULL));
		ASSERT_TRUE(isnan(in.single) ||
			    in.single == strtof(constant_text(in.bits, &single),
						NULL));
	}
	EXPECT_STREQ("0.1", constant_text(0x3fb999999999999a, &wide));
	EXPECT_STREQ("0.1", constant_text(0x3dcccccd, &single));
	EXPECT_STREQ("-inf", constant_text(0xff800000, &single));
}

TEST(a_value_that_is_partly_there_is_unknown)
{
	const struct value_type wide = { TYPE_INTEGER, true, 16 };
	const u8 stack[12] = { 0xff, [8] = 7 };
	struct frame_state state =
		made_up_state(&arch_x86_64, stack, sizeof(stack));
	const struct value_frame frame = { &state };

	EXPECT_STREQ("7", text_of(&frame, PLACE({ DW_OP_breg7, 8 }), &int_type));
	EXPECT_STREQ("<unavailable>",
		     text_of(&frame, PLACE({ DW_OP_breg7, 8 }), &long_type));
	EXPECT_STREQ("<unavailable>",
		     text_of(&frame, PLACE({ DW_OP_reg0 }), &wide));
	EXPECT_STREQ("<optimized out>",
		     text_of(&frame, PLACE({ DW_OP_reg0 }, { DW_OP_piece, 4 }),
			     &long_type));
	state.machine.regs[1] = -1;
	EXPECT_STREQ("-18446744073709551616",
		     text_of(&frame,
			     PLACE({ DW_OP_reg0 }, { DW_OP_piece, 8 },
				   { DW_OP_reg1 }, { DW_OP_piece, 8 }),
			     &wide));
}

TEST(an_entry_value_is_computed_in_the_caller)
{
	struct frame_state inner = made_up_state(&arch_x86_64, NULL, 0),
			   outer = inner;
	g_autofree struct value_place *value = PLACE({ DW_OP_breg3, 1 });
	g_autoptr(GArray) passed =
		g_array_new(FALSE, FALSE, sizeof(struct passed_register));
	const struct value_frame caller = { &outer, .passed = passed };
	struct value_frame frame = { &inner, .caller = &caller };

#define ENTRY(reg)                                                        \
	text_of(&frame,                                                   \
		PLACE({ DW_OP_entry_value, reg }, { DW_OP_stack_value }), \
		&int_type)

	g_array_append_vals(passed, &(struct passed_register){ 5, value }, 1);
	inner.machine.regs[3] = 10;
	outer.machine.regs[3] = 20;
	EXPECT_STREQ("21", ENTRY(5));
	EXPECT_STREQ("<optimized out>", ENTRY(4));
	outer.known &= ~REG_BIT(3);
	EXPECT_STREQ("<unavailable>", ENTRY(5));
	frame.caller = NULL;
	EXPECT_STREQ("<optimized out>", ENTRY(5));
}

TEST(a_caller_has_only_the_registers_that_were_kept_for_it)
{
	const u64 rbx = REG_BIT(3), rbp = REG_BIT(6), rsp = REG_BIT(7);
	const struct arch *arch = &arch_x86_64;
	struct frame_state top = made_up_state(arch, NULL, 0), frame;
	g_autofree struct rule *guess = rule_frame_pointer(arch);
	g_autofree struct rule *rule =
		rule_save(rule_create(arch, arch->sp, 16), 3, -16);

	rule->complete = true;
	EXPECT_EQ(arch->callee_saved | rsp,
		  frame_state_init(&frame, &top.machine, top.known, rule));
	EXPECT_EQ(rbx | rsp, frame_state_init(&frame, &top.machine, rsp, rule));
	EXPECT_EQ(MADE_UP_SP + 16, frame.cfa);

	/* The slot is below SP, where nothing was copied. */
	rule->cfa.offset = 8;
	EXPECT_EQ(rbp | rsp,
		  frame_state_init(&frame, &top.machine, rbx | rbp | rsp, rule));

	top.machine.regs[arch->fp] = MADE_UP_SP;
	EXPECT_EQ(rbp | rsp,
		  frame_state_init(&frame, &top.machine, top.known, guess));
	EXPECT_FALSE(frame.has_cfa);
}

TEST(a_type_that_contains_itself_is_not_shown)
{
	g_autoptr(GArray)
		members = g_array_new(FALSE, FALSE, sizeof(struct type_member));
	const struct value_type type = { TYPE_STRUCT, .size = 8,
					 .members = members };

	for (int i = 0; i < 2; i++)
		g_array_append_vals(members,
				    &(struct type_member){ "self", &type }, 1);
	EXPECT_STREQ("<not shown>", constant_text(0, &type));
}

TEST_HARNESS_MAIN
