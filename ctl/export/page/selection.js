// SPDX-License-Identifier: GPL-2.0
// The samples that a view selects, and which of them its search finds.

// Where a search can match, as bits.
const FOUND_IN = { functions: 1, threads: 2, waits: 4 };

class Search {
	/**
	 * @param {Model} model
	 * @param {View} view
	 */
	constructor(model, { search, regexp }) {
		const { calls, frames, activities, texts } = model;
		const below = new Uint8Array(calls.caller.length);
		const lower = search.toLowerCase();
		/** @type {(text: string) => boolean} */
		let test = text => text.toLowerCase().includes(lower);

		this.error = "";
		try {
			const pattern = regexp && new Pattern(search);

			test = pattern ? text => pattern.test(text) : test;
		} catch (error) {
			this.error = /** @type {Error} */ (error).message;
		}
		this.active = Boolean(search) && !this.error;
		/** @type {boolean[]} By text, once asked for. */
		const answers = new Array(texts.length);

		this.findsText = (/** @type {number} */ text) =>
			this.active && text > 0 && (answers[text] ??= test(texts[text]));
		for (let call = 1; this.active && call < below.length; call++)
			below[call] = below[calls.caller[call]] ||
				Number(this.findsText(frames.name[calls.frame[call]]));
		this.activities = new Uint8Array(activities.call.length);
		for (let activity = 1; this.active && activity < this.activities.length; activity++)
			this.activities[activity] = below[activities.call[activity]] * FOUND_IN.functions |
				Number(this.findsText(activities.name[activity])) * FOUND_IN.threads |
				Number(this.findsText(activities.what[activity])) * FOUND_IN.waits;
		const findsProcess = (/** @type {Process} */ { name, cgroup }) =>
			model.severalProcesses && (test(name) || (cgroup !== "" && test(cgroup)));

		// A thread's name counts only while it has it, but its id and its process always do.
		this.threads = Uint8Array.from(model.threads, thread => FOUND_IN.threads * Number(
			this.active && ((test(thread.label) && !test(thread.name)) ||
					findsProcess(model.data.processes[thread.process]))));
	}
}

/** Which pieces count, whatever their time. */
class Filter {
	/**
	 * @param {Model} model
	 * @param {RowTree} tree
	 * @param {View} view
	 */
	constructor(model, tree, view) {
		const { activities, data } = model;
		const [kind, id] = [view.scope.split("-")[0], Number(view.scope.split("-")[1])];
		const wait = kind === "wait" ? data.waits.find(row => row.id === id) : undefined;
		const arc = kind === "arc" ? data.arcs.find(a => a.id === id) : undefined;
		const node = kind === "node" ? data.nodes[id] : undefined;
		const row = tree.rowsByKey.get(view.scope);
		// A device, or a thread that was never sampled, stands for those who wait for it.
		const sampled = node && model.threads.filter(thread => thread.node === id);
		const own = sampled?.length ? id : undefined;
		const arcs = node && !own ? data.arcs.filter(a => a.to === id) : arc ? [arc] : [];
		const subjects = row?.threads ?? (own ? sampled : undefined) ??
			model.threads.filter(thread => arcs.some(a => a.from === thread.node));
		const hidden = splitList(view.hidden);
		const reasons = REASONS.map(reason => !hidden.includes(reason.id));
		const state = STATES.indexOf(view.state);
		// Threads that are here only as holders and wakers count if they alone are asked for.
		const others = subjects.length > 0 && subjects.every(thread => !thread.selected);

		this.model = model;
		this.search = new Search(model, view);
		this.title = row?.label ?? node?.label ?? (wait && `${wait.threads}: ${wait.what}`) ??
			(arc && `${data.nodes[arc.from].label}: ${arc.what}, ${arc.relation} ` +
				data.nodes[arc.to].label) ?? "";
		this.waitId = wait?.id ?? 0;
		this.parties = Uint8Array.from(model.parties.arc,
			mine => Number(!arcs.length || arcs.some(a => a.id === mine)));
		this.threads = new Uint8Array(model.threads.length);
		for (const thread of row?.threads ?? model.threads)
			this.threads[thread.index] = Number(thread.ran || !view.hideStill);
		/** Whatever the legend leaves out. */
		this.anyReason = Uint8Array.from(activities.selected, (selected, activity) => Number(
			(others || selected > 0) && (state < 0 || activities.state[activity] === state) &&
			(!own || activities.node[activity] === own)));
		this.activities = this.anyReason.map(
			(passes, activity) => passes & Number(reasons[activities.reason[activity]]));
	}

	/**
	 * Whether a piece counts, if the choice of a row of the waits is set aside.
	 * @param {Thread} thread
	 * @param {number} piece
	 */
	passes(thread, piece) {
		const { activity, party } = this.model.pieces;

		return this.threads[thread.index] & this.activities[activity[piece]] &
			this.parties[party[piece]];
	}

	/**
	 * Whether the scope and the search are about a piece, be its reason left out or not.
	 * @param {Thread} thread
	 * @param {number} piece
	 */
	concerns(thread, piece) {
		const { search, model: { activities, pieces } } = this;
		const activity = pieces.activity[piece];

		return (this.threads[thread.index] & this.anyReason[activity] &
			this.parties[pieces.party[piece]]) > 0 &&
			(!this.waitId || activities.wait[activity] === this.waitId) &&
			(!search.active || (search.activities[activity] | search.threads[thread.index]) > 0);
	}

	/**
	 * Whether the timeline is to show a piece in full colour.
	 * @param {Thread} thread
	 * @param {number} piece
	 */
	highlights(thread, piece) {
		return this.activities[this.model.pieces.activity[piece]] > 0 && this.concerns(thread, piece);
	}
}

/** The samples that pass a filter in a range of time, added up. */
class Totals {
	/**
	 * @param {Filter} filter
	 * @param {View} view
	 */
	constructor(filter, { from, to, critical }) {
		const { model, search } = filter;
		const { activities, pieces } = model;
		const shown = critical ? pieces.root : pieces.activity;

		/** By activity. On the critical path, activity 0 has those that are no part of it. */
		this.samples = new Float64Array(activities.call.length);
		this.found = new Float64Array(activities.call.length);
		/** By each set of FOUND_IN. */
		this.foundIn = new Float64Array(8);
		/** By the id of a row of the waits. */
		this.waits = new Float64Array(model.data.waits.length + 1);
		for (const thread of model.threads) {
			const byThread = critical ? 0 : search.threads[thread.index];

			for (let piece = model.findPiece(thread, from);
			     piece < thread.end && pieces.from[piece] < to; piece++) {
				if (!filter.passes(thread, piece))
					continue;
				const count = Math.min(model.endOf(piece), to) - Math.max(pieces.from[piece], from);
				const where = search.activities[shown[piece]] | byThread;
				const wait = activities.wait[pieces.activity[piece]];

				this.waits[wait] += count;
				if (filter.waitId && wait !== filter.waitId)
					continue;
				this.samples[shown[piece]] += count;
				this.found[shown[piece]] += where ? count : 0;
				this.foundIn[where] += count;
			}
		}
		this.offPath = this.samples[0];
		this.all = sum(this.samples) - this.offPath;
	}

	/** "120 samples, 7.0%", with the share of each kind of name if several match. */
	describeFound() {
		const found = sum(this.found);
		const parts = Object.entries(FOUND_IN).flatMap(([name, bit]) => {
			const samples = sum(this.foundIn.filter((_, where) => where & bit));

			return samples ? [{ name, share: percent(samples, this.all) }] : [];
		});
		const detail = parts.length === 1 ? ` (names of ${parts[0].name})` :
			` (${parts.map(part => `${part.name} ${part.share}`).join(", ")})`;

		return `${counted(found, "sample")}, ${percent(found, this.all)}${found ? detail : ""}`;
	}
}
