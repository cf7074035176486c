// SPDX-License-Identifier: GPL-2.0
/*
 * These tables are the file format. A field may be added at the end of a
 * record; any other change needs a new RECORDING_VERSION.
 */
#include "recording/schema.h"

#include <glib.h>

#define FIELD(how, member, max)                                                 \
	{                                                                       \
		.kind = (how), .offset = offsetof(struct record, member),       \
		.size = sizeof(((struct record *)NULL)->member), .limit = (max) \
	}

#define U32(member) FIELD(FIELD_NUMBER, member, UINT32_MAX)
#define U64(member) FIELD(FIELD_NUMBER, member, UINT64_MAX)
#define TICK(member) FIELD(FIELD_NUMBER, member, RECORDING_MAX_TICK)
#define TIME(member) FIELD(FIELD_NUMBER, member, RECORDING_MAX_TIME)
#define TEXT(member) FIELD(FIELD_TEXT, member, 0)
#define STRING(member) FIELD(FIELD_REFERENCE, member, RECORD_STRING)
#define STACK(member) FIELD(FIELD_REFERENCE, member, RECORD_STACK)
#define THREAD(member) FIELD(FIELD_REQUIRED, member, RECORD_THREAD)

static const struct field session_fields[] = {
	FIELD(FIELD_NUMBER, session.hz, RECORDING_MAX_HZ),
	U32(session.stack_size),
	U32(session.nr_cpus),
	U64(session.start_realtime_ns),
	TEXT(session.kernel_release),
	TEXT(session.arch),
	FIELD(FIELD_OPEN_ENUM, session.scope, NR_SCOPES - 1),
	TEXT(session.scope_text),
	U32(session.flags),
};

static const struct field target_fields[] = {
	U32(target.tgid),
	STRING(target.name),
};

static const struct field string_fields[] = {
	TEXT(string.text),
};

static const struct field object_fields[] = {
	FIELD(FIELD_OPEN_ENUM, object.kind, NR_OBJECT_KINDS - 1),
	STRING(object.path),
	STRING(object.build_id),
};

static const struct field frame_fields[] = {
	FIELD(FIELD_REFERENCE, frame.object, RECORD_OBJECT),
	U64(frame.offset),
	U32(frame.flags),
	STRING(frame.function),
	STRING(frame.file),
	U32(frame.line),
	STRING(frame.source),
};

static const struct field stack_fields[] = {
	STACK(stack.caller),
	FIELD(FIELD_REQUIRED, stack.frame, RECORD_FRAME),
};

static const struct field thread_fields[] = {
	U32(thread.tid),	 U32(thread.tgid),  STRING(thread.name),
	TICK(thread.first_tick), U32(thread.flags),
};

static const struct field rename_fields[] = {
	THREAD(rename.thread),
	STRING(rename.name),
	TICK(rename.tick),
};

static const struct field exit_fields[] = {
	THREAD(exit.thread),
	TICK(exit.end_tick),
};

static const struct field resource_fields[] = {
	FIELD(FIELD_OPEN_ENUM, resource.kind, NR_RESOURCE_KINDS - 1),
	STRING(resource.name),
	U32(resource.volume),
};

static const struct field run_fields[] = {
	THREAD(run.thread),
	TICK(run.tick),
	TICK(run.count),
	FIELD(FIELD_NUMBER, run.state, NR_STATES - 1),
	U32(run.flags),
	U32(run.cpu),
	STACK(run.kernel_stack),
	STACK(run.user_stack),
	FIELD(FIELD_NUMBER, run.quality, NR_STACK_QUALITIES - 1),
	STRING(run.syscall),
	FIELD(FIELD_NUMBER, run.nr_args, SYSCALL_ARGS),
	U64(run.args[0]),
	U64(run.args[1]),
	U64(run.args[2]),
	U64(run.args[3]),
	U64(run.args[4]),
	U64(run.args[5]),
	FIELD(FIELD_REFERENCE, run.resource, RECORD_RESOURCE),
	FIELD(FIELD_SIGNED_TIME, run.since_ns, 0),
	TIME(run.wake.time_ns),
	FIELD(FIELD_OPEN_ENUM, run.wake.kind, NR_WAKER_KINDS - 1),
	STACK(run.wake.kernel_stack),
	STACK(run.wake.user_stack),
	U32(run.wake.waker.tid),
	U32(run.wake.waker.tgid),
	STRING(run.wake.waker.name),
	FIELD(FIELD_REFERENCE, run.values, RECORD_VALUES),
};
G_STATIC_ASSERT(G_N_ELEMENTS(run_fields) <= SCHEMA_MAX_FIELDS);

static const struct field close_fields[] = {
	THREAD(close.thread),
	TICK(close.count),
	TIME(close.wake.time_ns),
	FIELD(FIELD_OPEN_ENUM, close.wake.kind, NR_WAKER_KINDS - 1),
	STACK(close.wake.kernel_stack),
	STACK(close.wake.user_stack),
	U32(close.wake.waker.tid),
	U32(close.wake.waker.tgid),
	STRING(close.wake.waker.name),
};

static const struct field hold_fields[] = {
	FIELD(FIELD_REQUIRED, hold.resource, RECORD_RESOURCE),
	TICK(hold.tick),
	TICK(hold.count),
	U32(hold.holder.tid),
	U32(hold.holder.tgid),
	STRING(hold.holder.name),
};

static const struct field clock_fields[] = {
	TICK(clock.tick),
	TIME(clock.time_ns),
	TIME(clock.paused_ns),
	TICK(clock.resumed_tick),
	U64(clock.module_cost_ns),
	U64(clock.tool_cost_ns),
	U64(clock.late_ticks),
	U64(clock.shed_ticks),
	U64(clock.dropped_captures),
	U64(clock.missed_threads),
	U64(clock.loss_causes),
	U64(clock.hardirq_ns),
	U64(clock.softirq_ns),
	U64(clock.steal_ns),
};

static const struct field gap_fields[] = {
	TICK(gap.tick),
	TICK(gap.count),
};

static const struct field trigger_fields[] = {
	THREAD(trigger.thread),
	TICK(trigger.tick),
};

static const struct field note_fields[] = {
	STRING(note.text),
	FIELD(FIELD_REFERENCE, note.object, RECORD_OBJECT),
};

static const struct field fact_fields[] = {
	FIELD(FIELD_OPEN_ENUM, fact.kind, NR_FACT_KINDS - 1),
	THREAD(fact.thread),
	TICK(fact.tick),
	FIELD(FIELD_REFERENCE, fact.resource, RECORD_RESOURCE),
	STRING(fact.syscall),
	STACK(fact.kernel_stack),
	STACK(fact.user_stack),
	U32(fact.who.tid),
	U32(fact.who.tgid),
	STRING(fact.who.name),
	STRING(fact.name),
	STRING(fact.detail),
	STRING(fact.scope),
	U64(fact.value),
};

static const struct field process_fields[] = {
	U32(process.tgid),    TICK(process.first_tick), U32(process.flags),
	STRING(process.name), STRING(process.cgroup),
};

static const struct field argument_fields[] = {
	FIELD(FIELD_REFERENCE, argument.next, RECORD_ARGUMENT),
	STRING(argument.name),
	FIELD(FIELD_OPEN_ENUM, argument.state, NR_VALUE_STATES - 1),
	STRING(argument.text),
};

static const struct field values_fields[] = {
	FIELD(FIELD_REFERENCE, values.outer, RECORD_VALUES),
	FIELD(FIELD_REQUIRED, values.stack, RECORD_STACK),
	FIELD(FIELD_REFERENCE, values.arguments, RECORD_ARGUMENT),
};

const struct schema schemas[NR_RECORD_TYPES] = {
	[RECORD_SESSION] = { session_fields, G_N_ELEMENTS(session_fields) },
	[RECORD_TARGET] = { target_fields, G_N_ELEMENTS(target_fields) },
	[RECORD_STRING] = { string_fields, G_N_ELEMENTS(string_fields) },
	[RECORD_OBJECT] = { object_fields, G_N_ELEMENTS(object_fields) },
	[RECORD_FRAME] = { frame_fields, G_N_ELEMENTS(frame_fields) },
	[RECORD_STACK] = { stack_fields, G_N_ELEMENTS(stack_fields) },
	[RECORD_THREAD] = { thread_fields, G_N_ELEMENTS(thread_fields) },
	[RECORD_RENAME] = { rename_fields, G_N_ELEMENTS(rename_fields) },
	[RECORD_EXIT] = { exit_fields, G_N_ELEMENTS(exit_fields) },
	[RECORD_RESOURCE] = { resource_fields, G_N_ELEMENTS(resource_fields) },
	[RECORD_RUN] = { run_fields, G_N_ELEMENTS(run_fields) },
	[RECORD_CLOSE] = { close_fields, G_N_ELEMENTS(close_fields) },
	[RECORD_HOLD] = { hold_fields, G_N_ELEMENTS(hold_fields) },
	[RECORD_CLOCK] = { clock_fields, G_N_ELEMENTS(clock_fields) },
	[RECORD_GAP] = { gap_fields, G_N_ELEMENTS(gap_fields) },
	[RECORD_TRIGGER] = { trigger_fields, G_N_ELEMENTS(trigger_fields) },
	[RECORD_NOTE] = { note_fields, G_N_ELEMENTS(note_fields) },
	[RECORD_FACT] = { fact_fields, G_N_ELEMENTS(fact_fields) },
	[RECORD_PROCESS] = { process_fields, G_N_ELEMENTS(process_fields) },
	[RECORD_ARGUMENT] = { argument_fields, G_N_ELEMENTS(argument_fields) },
	[RECORD_VALUES] = { values_fields, G_N_ELEMENTS(values_fields) },
};
