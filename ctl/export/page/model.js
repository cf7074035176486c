// SPDX-License-Identifier: GPL-2.0
// The recording, and the questions that the page asks of it.
"use strict";

/**
 * What html.c writes. A position is a tick on an axis with no gaps.
 * @typedef {object} Data
 * @property {number} hz
 * @property {number} ticks The length of the axis.
 * @property {{position: number, seconds: number}[]} pieces Its unbroken parts.
 * @property {Thread[]} threads
 * @property {number[]} calls Flat CALL records, callers first. Call 0 is none.
 * @property {string[]} texts
 * @property {string} summary
 *
 * @typedef {{tid: number, runs: number[]}} Thread Flat RUN records, in order.
 * @typedef {{from: number, to: number}} Span Positions; `to` is left out.
 *
 * @typedef {object} Entry The samples that share a stack and a thread group.
 * @property {number} call
 * @property {number} group A text.
 * @property {number[]} states Samples in each state.
 */

const RUN = { position: 0, count: 1, state: 2, call: 3, name: 4, wait: 5, size: 6 };
const CALL = { caller: 0, name: 1, kernel: 2, size: 3 };

// In the order of enum state.
const STATES = [
	{ name: "running", user: "#a9dfb0", kernel: "#55b96b" },
	{ name: "runnable", user: "#fbe7a1", kernel: "#eec23c" },
	{ name: "sleeping", user: "#bcd9f5", kernel: "#74aee8" },
	{ name: "uninterruptible", user: "#f9c0b4", kernel: "#ef8570" },
	{ name: "stopped", user: "#dcc8f2", kernel: "#b48fe0" },
	{ name: "lost", user: "#dadada", kernel: "#a8a8a8" },
];

/** @param {number[]} numbers */
function sum(numbers) {
	return numbers.reduce((total, n) => total + n, 0);
}

class Model {
	/** @param {Data} data */
	constructor(data) {
		this.data = data;
		this.texts = data.texts;
		/** @type {Map<number, Int32Array>} */
		this.paths = new Map();
		this.groups = this.groupNames();
		// Threads that ran come first, so that an idle pool buries none.
		this.threads = [...data.threads].sort(
			(a, b) => Number(this.ran(b)) - Number(this.ran(a)) || a.tid - b.tid);
	}

	/** Maps each thread name to its group: pool-1 and pool-2 to pool-*. */
	groupNames() {
		/** @type {Map<string, Set<number>>} */
		const members = new Map();
		/** @type {Map<number, number>} */
		const groups = new Map();
		/** @type {Set<number>} */
		const names = new Set();

		for (const { runs } of this.data.threads)
			for (let at = 0; at < runs.length; at += RUN.size)
				names.add(runs[at + RUN.name]);
		for (const name of names) {
			const pattern = this.texts[name].replace(/\d+/g, "*");

			members.set(pattern, (members.get(pattern) ?? new Set()).add(name));
		}
		for (const [pattern, set] of members) {
			const group = set.size > 1 ? this.texts.push(pattern) - 1 : undefined;

			for (const name of set)
				groups.set(name, group ?? name);
		}
		return groups;
	}

	/** @param {Thread} thread */
	ran({ runs }) {
		return runs.length > RUN.size || STATES[runs[RUN.state]].name.startsWith("run");
	}

	/** @param {Thread} thread */
	threadLabel({ tid, runs }) {
		return `${this.texts[runs[runs.length - RUN.size + RUN.name]]}/${tid}`;
	}

	/**
	 * The offset in `runs` of the first run that ends after `position`.
	 * @param {Thread} thread
	 * @param {number} position
	 */
	findRun({ runs }, position) {
		let low = 0;
		let high = runs.length / RUN.size;

		while (low < high) {
			const middle = (low + high) >> 1;
			const at = middle * RUN.size;

			if (runs[at + RUN.position] + runs[at + RUN.count] <= position)
				low = middle + 1;
			else
				high = middle;
		}
		return low * RUN.size;
	}

	/**
	 * Seconds since the start of the session.
	 * @param {number} position
	 */
	seconds(position) {
		const { pieces, hz } = this.data;
		const piece = pieces.findLast(p => p.position <= position) ?? pieces[0];

		return piece.seconds + (position - piece.position) / hz;
	}

	/**
	 * A call's labels, outermost first. A label is twice a text, plus 1 in
	 * the kernel.
	 * @param {number} call
	 */
	path(call) {
		const { calls } = this.data;
		let path = this.paths.get(call);

		if (!path) {
			const labels = [];

			for (let at = call * CALL.size; at; at = calls[at + CALL.caller] * CALL.size)
				labels.push(calls[at + CALL.name] * 2 + calls[at + CALL.kernel]);
			path = Int32Array.from(labels.reverse());
			this.paths.set(call, path);
		}
		return path;
	}

	/**
	 * @param {Thread[]} threads
	 * @param {Span} span
	 * @param {boolean[]} states Which to count.
	 */
	entries(threads, span, states) {
		/** @type {Map<number, Entry>} */
		const entries = new Map();

		for (const thread of threads) {
			const { runs } = thread;

			for (let at = this.findRun(thread, span.from);
			     at < runs.length && runs[at + RUN.position] < span.to; at += RUN.size) {
				const from = runs[at + RUN.position];
				const state = runs[at + RUN.state];
				const call = runs[at + RUN.call];
				const group = this.groups.get(runs[at + RUN.name]) ?? 0;
				const key = call * this.texts.length + group;
				let entry = entries.get(key);

				if (!states[state])
					continue;
				if (!entry) {
					entry = { call, group, states: STATES.map(() => 0) };
					entries.set(key, entry);
				}
				entry.states[state] += Math.min(from + runs[at + RUN.count], span.to) -
					Math.max(from, span.from);
			}
		}
		return [...entries.values()];
	}

	/**
	 * The samples with a matching function on the stack, each counted once.
	 * @param {Entry[]} entries
	 * @param {boolean[]} matches By text.
	 */
	matchingSamples(entries, matches) {
		const { calls } = this.data;
		const below = [false];

		for (let at = CALL.size; at < calls.length; at += CALL.size)
			below.push(below[calls[at + CALL.caller]] || matches[calls[at + CALL.name]]);
		return sum(entries.map(entry => below[entry.call] ? sum(entry.states) : 0));
	}
}
