// SPDX-License-Identifier: GPL-2.0
// What ../html/ writes into the page, and how it is unpacked.
"use strict";

/**
 * A position is a tick on an axis with no gaps. A text is an index of `texts`.
 * @typedef {object} Data
 * @property {number} hz
 * @property {boolean} critical Whether the page opens on the critical path.
 * @property {boolean} machine Whether the whole machine was sampled.
 * @property {string} summary As the terminal has it.
 * @property {string} heading
 * @property {string[]} sentences The verdict.
 * @property {string} gain
 * @property {string} hint
 * @property {string[]} caveats
 * @property {WaitRow[]} waits The likeliest problem first.
 * @property {Record<number, GraphNode>} nodes
 * @property {Arc[]} arcs
 * @property {boolean} calm The arcs are of waits for work, as there are no others.
 * @property {boolean} estimated The arcs are weighed by a subset of the samples.
 * @property {number} ticks The length of the axis.
 * @property {Segment[]} segments Its unbroken parts.
 * @property {{position: number, thread: number}[]} triggers
 * @property {ThreadData[]} threads In the order of their pieces.
 * @property {Record<number, Process>} processes
 * @property {number} stride A wait's party is looked up at each so many positions.
 * @property {string[]} texts
 * @property {string} frames This and the rest are packed tables: see unpackTables().
 * @property {string} calls
 * @property {string} activities
 * @property {string} parties
 * @property {string} spells
 * @property {string} pieces
 *
 * @typedef {{position: number, seconds: number, dropped: number}} Segment
 * @typedef {{tgid: number, name: string, cgroup: string, kernel: boolean}} Process
 * @typedef {{from: number, to: number}} Span Positions; `to` is left out.
 *
 * @typedef {object} ThreadData
 * @property {number} id
 * @property {number} tid
 * @property {number} process A key of Data.processes.
 * @property {boolean} selected Otherwise it is here only because it is waited for.
 * @property {boolean} ran
 * @property {number} pieces How many.
 *
 * @typedef {object} WaitRow
 * @property {number} id
 * @property {string} threads
 * @property {string} what
 * @property {string} site
 * @property {number} reason
 * @property {string} share Of the time of its threads.
 * @property {number} samples
 * @property {number} count
 * @property {string} typical
 * @property {string} longest
 * @property {string[]} chain Who is waited for, what that one waits on, and so on.
 * @property {boolean} deadlock
 *
 * @typedef {object} GraphNode
 * @property {string} label
 * @property {string} doing
 * @property {string} site
 * @property {boolean} threads Otherwise it is a device, a limit or a timer.
 * @property {boolean} root
 * @property {boolean} deadlock
 *
 * @typedef {object} Arc
 * @property {number} id
 * @property {number} from
 * @property {number} to
 * @property {string} relation
 * @property {string} what
 * @property {number} samples Those of all the chains that pass along it.
 */

// In the order of enum state.
const STATES = ["running", "runnable", "sleeping", "uninterruptible", "stopped", "lost"];

// In the order of enum page_reason. Each id is that of a colour in page.css.
const REASONS = [
	{ id: "running", name: "running" },
	{ id: "queueing", name: "queueing for a CPU" },
	{ id: "lock", name: "lock" },
	{ id: "signal", name: "condition" },
	{ id: "peer", name: "pipe, socket or child" },
	{ id: "disk", name: "disk" },
	{ id: "memory", name: "memory" },
	{ id: "stopped", name: "stopped or throttled" },
	{ id: "sleep", name: "sleep" },
	{ id: "other", name: "other wait" },
	{ id: "idle", name: "idle" },
	{ id: "lost", name: "lost" },
];
const IDLE = REASONS.findIndex(reason => reason.id === "idle");

// As enum spell_flags.
const SPELL_FLAGS = { old: 1, unfinished: 2, early: 4, endsLater: 8 };

/**
 * A table is varints, row after row, under gzip and in base64.
 * @template {string} Name
 * @param {string} packed
 * @param {Name[]} names
 * @returns {Promise<Record<Name, Float64Array>>} Its columns.
 */
async function unpackTable(packed, names) {
	const text = atob(packed);
	const gzip = new Uint8Array(text.length);

	for (let i = 0; i < text.length; i++)
		gzip[i] = text.charCodeAt(i);
	const stream = new Blob([gzip]).stream().pipeThrough(new DecompressionStream("gzip"));
	const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
	const columns = readVarints(bytes, names.length);

	return /** @type {Record<Name, Float64Array>} */ (
		Object.fromEntries(names.map((name, i) => [name, columns[i]])));
}

/**
 * @param {Uint8Array} bytes
 * @param {number} width The numbers in a row.
 */
function readVarints(bytes, width) {
	let count = 0;

	for (let at = 0; at < bytes.length; at++)
		count += Number(bytes[at] < 0x80);
	const rows = count / width;
	const columns = Array.from({ length: width }, () => new Float64Array(rows));

	for (let row = 0, at = 0; row < rows; row++) {
		for (let column = 0; column < width; column++) {
			let value = 0;
			let unit = 1;

			for (; bytes[at] >= 0x80; unit *= 0x80)
				value += (bytes[at++] - 0x80) * unit;
			columns[column][row] = value + bytes[at++] * unit;
		}
	}
	return columns;
}

/**
 * Row 0 of each table but `pieces` stands for none.
 * @param {Data} data
 */
async function unpackTables(data) {
	const [frames, calls, activities, parties, spells, pieces] = await Promise.all([
		// A line of a function.
		unpackTable(data.frames, ["name", "kernel", "file", "line", "source"]),
		// A frame on top of its callers, which come before it.
		unpackTable(data.calls, ["caller", "frame"]),
		// What a thread was doing. `wait` is the id of a WaitRow.
		unpackTable(data.activities, ["call", "name", "pool", "node", "state", "reason",
					 "doing", "what", "wait", "selected"]),
		// Who or what is waited for: "held by", "pricer/126", the id of that thread.
		unpackTable(data.parties, ["relation", "name", "thread", "arc"]),
		// A whole wait, in microseconds. `waker` is a party, and `call` its stack.
		unpackTable(data.spells, ["since", "length", "flags", "waker", "call"]),
		// Ticks of one thread. `from` counts from the end of its piece before, until
		// Model adds them up. `root` is the activity that the critical path has for them.
		unpackTable(data.pieces, ["from", "count", "activity", "root", "party", "spell"]),
	]);

	return { frames, calls, activities, parties, spells, pieces };
}

/** @typedef {Awaited<ReturnType<typeof unpackTables>>} Tables */
