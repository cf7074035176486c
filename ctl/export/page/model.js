// SPDX-License-Identifier: GPL-2.0
// The recording, and the questions about it that no selection changes.

const MAX_CHAIN = 16;

/**
 * @typedef {object} ThreadFacts
 * @property {number} index In Model.threads.
 * @property {number} first Its pieces are from this one up to `end`.
 * @property {number} end
 * @property {string} name The last that it had.
 * @property {string} label
 * @property {number} pool A text: the label of its group.
 * @property {number} node
 * @property {number} busy Its samples that are not idle.
 *
 * @typedef {ThreadData & ThreadFacts} Thread
 * @typedef {{thread: Thread, position: number}} Moment
 */

/** @param {Iterable<number>} numbers */
function sum(numbers) {
	let total = 0;

	for (const number of numbers)
		total += number;
	return total;
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
function clamp(value, low, high) {
	return Math.max(Math.min(value, high), low);
}

/**
 * @template Item, Key
 * @param {Iterable<Item>} items
 * @param {(item: Item) => Key} keyOf
 */
function groupBy(items, keyOf) {
	/** @type {Map<Key, Item[]>} */
	const groups = new Map();

	for (const item of items) {
		const key = keyOf(item);

		groups.get(key)?.push(item) ?? groups.set(key, [item]);
	}
	return groups;
}

class Model {
	/**
	 * @param {Data} data
	 * @param {Tables} tables
	 */
	constructor(data, tables) {
		this.data = data;
		this.texts = data.texts;
		this.frames = tables.frames;
		this.calls = tables.calls;
		this.activities = tables.activities;
		this.parties = tables.parties;
		this.spells = tables.spells;
		this.pieces = tables.pieces;
		this.ticks = Math.max(data.ticks, 1);
		/** @type {Thread[]} */
		this.threads = [];
		for (const thread of data.threads)
			this.threads.push(this.readThread(thread));
		this.threadsById = new Map(this.threads.map(thread => [thread.id, thread]));
		this.severalProcesses = Object.keys(data.processes).length > 1;
		this.depths = new Int32Array(this.calls.caller.length);
		for (let call = 1; call < this.depths.length; call++)
			this.depths[call] = this.depths[this.calls.caller[call]] + 1;
		/** @type {Int32Array[]} */
		this.paths = new Array(this.depths.length);
	}

	/**
	 * Also turns the distances between its pieces into positions.
	 * @param {ThreadData} thread
	 * @returns {Thread}
	 */
	readThread(thread) {
		const { activities, pieces } = this;
		const first = this.threads.at(-1)?.end ?? 0;
		const end = first + thread.pieces;
		const last = pieces.activity[end - 1];
		const name = this.texts[activities.name[last]];
		let busy = 0;

		for (let piece = first; piece < end; piece++) {
			if (piece > first)
				pieces.from[piece] += this.endOf(piece - 1);
			if (activities.reason[pieces.activity[piece]] !== IDLE)
				busy += pieces.count[piece];
		}
		return {
			...thread, index: this.threads.length, first, end, name, busy,
			label: `${name}/${thread.tid}`, pool: activities.pool[last], node: activities.node[last],
		};
	}

	/** @param {number} piece */
	endOf(piece) {
		return this.pieces.from[piece] + this.pieces.count[piece];
	}

	/**
	 * The thread's first piece that ends after `position`, or its `end`.
	 * @param {Thread} thread
	 * @param {number} position
	 */
	findPiece({ first, end }, position) {
		while (first < end) {
			const middle = (first + end) >> 1;

			if (this.endOf(middle) <= position)
				first = middle + 1;
			else
				end = middle;
		}
		return first;
	}

	/** @param {Moment} moment */
	pieceAt({ thread, position }) {
		const piece = this.findPiece(thread, position);

		return piece < thread.end && this.pieces.from[piece] <= position ? piece : undefined;
	}

	/**
	 * The positions of the whole wait that a piece is part of, or of the piece.
	 * @param {number} piece
	 * @returns {Span}
	 */
	extentOf(piece) {
		const { spell, from } = this.pieces;
		let first = piece;
		let last = piece;

		while (spell[piece] && spell[first - 1] === spell[piece])
			first--;
		while (spell[piece] && spell[last + 1] === spell[piece])
			last++;
		return { from: from[first], to: this.endOf(last) };
	}

	/**
	 * The position at which the party of a piece was read, for one inside it.
	 * @param {number} piece
	 * @param {number} position
	 */
	lookupPosition(piece, position) {
		return Math.max(position - position % this.data.stride, this.pieces.from[piece]);
	}

	/** @param {number} party */
	threadOf(party) {
		return this.threadsById.get(this.parties.thread[party]);
	}

	/**
	 * Whom the thread waits for at a moment, whom that one waits for, and so on.
	 * @param {Moment} moment
	 * @returns {{party: number, from: Thread, to: Moment | undefined}[]}
	 */
	chainAt({ thread, position }) {
		const chain = [];
		const passed = new Set();

		while (!passed.has(thread) && chain.length < MAX_CHAIN) {
			const piece = this.pieceAt({ thread, position });

			if (piece === undefined || !this.pieces.party[piece])
				break;
			const party = this.pieces.party[piece];
			const next = this.threadOf(party);

			if (!chain.length)
				position = this.lookupPosition(piece, position);
			else if (this.activities.reason[this.pieces.activity[piece]] === IDLE)
				break;
			chain.push({ party, from: thread, to: next && { thread: next, position } });
			passed.add(thread);
			thread = next ?? thread;
		}
		return chain;
	}

	/**
	 * The thread that ended the wait of a piece, at that moment.
	 * @param {number} piece
	 * @returns {Moment | undefined}
	 */
	wakerOf(piece) {
		const spell = this.pieces.spell[piece];
		const thread = this.threadOf(this.spells.waker[spell]);

		if (!thread || this.spells.flags[spell] & SPELL_FLAGS.endsLater)
			return undefined;
		return { thread, position: this.extentOf(piece).to - 1 };
	}

	/**
	 * Seconds since the start of the session.
	 * @param {number} position
	 */
	seconds(position) {
		const { segments, hz } = this.data;
		const segment = segments.findLast(s => s.position <= position) ?? segments[0];

		return segment.seconds + (position - segment.position) / hz;
	}

	/** @param {number} seconds */
	timeText(seconds) {
		return `${seconds.toFixed(Math.ceil(Math.log10(this.data.hz)))} s`;
	}

	/** @param {Span} span */
	spanText({ from, to }) {
		return `${this.timeText(this.seconds(from))} to ` +
			this.timeText(this.seconds(to - 1) + 1 / this.data.hz);
	}

	/**
	 * A call's frames, outermost first.
	 * @param {number} call
	 */
	path(call) {
		if (this.paths[call])
			return this.paths[call];
		const path = new Int32Array(this.depths[call]);

		for (let at = call, depth = path.length; at; at = this.calls.caller[at])
			path[--depth] = this.calls.frame[at];
		return this.paths[call] = path;
	}

	/**
	 * "shop.c:36", or nothing.
	 * @param {number} frame
	 */
	placeText(frame) {
		const line = this.frames.line[frame];

		return line ? `${this.texts[this.frames.file[frame]].split("/").at(-1)}:${line}` : "";
	}
}
