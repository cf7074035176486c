// SPDX-License-Identifier: GPL-2.0
// Lays out a small directed graph in columns, from the waiters on the left to the roots.
//
// Nodes stand in the even columns. An arc gets a slot in each column that it crosses, so
// that it runs through no node, and the first of those slots has its label.

const NODE_SIZE = { width: 210, height: 54 };
const LABEL_SIZE = { width: 190, height: 44 };
const PASSAGE_HEIGHT = 10;
const SLOT_GAP = { x: 26, y: 10 };
const LAYOUT_SWEEPS = 4;

/**
 * @typedef {object} Slot
 * @property {number} column
 * @property {number} height
 * @property {number} width
 * @property {number} x Of its left side.
 * @property {number} y Of its middle.
 * @property {Slot[]} before Its neighbours in the column on the left.
 * @property {Slot[]} after
 *
 * @typedef {object} Route
 * @property {Arc} arc
 * @property {Slot[]} slots From left to right. For an arc to itself, its node and its label.
 * @property {boolean} backward
 */

/**
 * The heavy arcs decide: one that would close a cycle is left to run backward.
 * @param {Arc[]} arcs The heaviest first.
 * @returns {(node: number) => number} The length of the longest path to a node.
 */
function rankNodes(arcs) {
	/** @type {Arc[]} */
	const forward = [];
	/** @type {Map<number, number>} */
	const ranks = new Map();
	const rankOf = (/** @type {number} */ node) => ranks.get(node) ?? 0;

	for (const arc of arcs) {
		const reached = new Set([arc.to]);

		for (const node of reached)
			forward.filter(a => a.from === node).forEach(a => reached.add(a.to));
		if (!reached.has(arc.from))
			forward.push(arc);
	}
	for (let round = 0; round < forward.length; round++)
		for (const { from, to } of forward)
			ranks.set(to, Math.max(rankOf(to), rankOf(from) + 1));
	return rankOf;
}

/**
 * Moves each slot towards the middle of its neighbours, as far as the others leave room.
 * @param {Slot[]} column
 * @param {"before" | "after"} side
 */
function settleColumn(column, side) {
	let bottom = -Infinity;

	for (const slot of column)
		if (slot[side].length)
			slot.y = sum(slot[side].map(other => other.y)) / slot[side].length;
	column.sort((a, b) => a.y - b.y);
	const wanted = sum(column.map(slot => slot.y));

	for (const slot of column) {
		slot.y = Math.max(slot.y, bottom + SLOT_GAP.y + slot.height / 2);
		bottom = slot.y + slot.height / 2;
	}
	const shift = (sum(column.map(slot => slot.y)) - wanted) / column.length;

	for (const slot of column)
		slot.y -= shift;
}

/**
 * Moves the slots up, until no empty band runs across the whole picture.
 * @param {Slot[]} slots
 */
function closeBands(slots) {
	let bottom = 0;
	let shift = -Infinity;

	for (const slot of slots.toSorted((a, b) => a.y - a.height / 2 - (b.y - b.height / 2))) {
		shift = Math.max(shift, slot.y - slot.height / 2 - bottom - SLOT_GAP.y);
		slot.y -= shift;
		bottom = Math.max(bottom, slot.y + slot.height / 2);
	}
}

class Layout {
	/** @param {Arc[]} arcs The heaviest first. */
	constructor(arcs) {
		/** @type {Slot[][]} */
		this.columns = [];
		/** @type {Map<number, Slot>} */
		this.nodes = new Map();
		this.rankOf = rankNodes(arcs);
		this.routes = arcs.map(arc => this.route(arc));

		for (let sweep = 0; sweep < LAYOUT_SWEEPS; sweep++) {
			this.columns.toReversed().forEach(column => settleColumn(column, "after"));
			this.columns.forEach(column => settleColumn(column, "before"));
		}
		const slots = this.columns.flat();

		closeBands(slots);
		this.width = Math.max(...slots.map(slot => slot.x + slot.width)) + SLOT_GAP.x / 2;
		this.height = Math.max(...slots.map(slot => slot.y + slot.height / 2)) + SLOT_GAP.y;
	}

	/**
	 * @param {number} column
	 * @param {number} height
	 */
	addSlot(column, height) {
		const others = this.columns[column] ??= [];
		const x = Math.ceil(column / 2) * NODE_SIZE.width + Math.floor(column / 2) * LABEL_SIZE.width +
			(column + 0.5) * SLOT_GAP.x;
		/** @type {Slot} */
		const slot = {
			column, height, x, y: others.length * NODE_SIZE.height, before: [], after: [],
			width: (column % 2 ? LABEL_SIZE : NODE_SIZE).width,
		};

		others.push(slot);
		return slot;
	}

	/** @param {number} node */
	slotOf(node) {
		const slot = this.nodes.get(node) ?? this.addSlot(2 * this.rankOf(node), NODE_SIZE.height);

		this.nodes.set(node, slot);
		return slot;
	}

	/**
	 * @param {Arc} arc
	 * @returns {Route}
	 */
	route(arc) {
		const ends = [this.slotOf(arc.from), this.slotOf(arc.to)];
		const backward = ends[0].column > ends[1].column;
		const [left, right] = backward ? ends.reverse() : ends;
		const slots = [left, this.addSlot(left.column + 1, LABEL_SIZE.height + (left === right ? 16 : 0))];

		for (let column = left.column + 2; column < right.column; column++)
			slots.push(this.addSlot(column, PASSAGE_HEIGHT));
		if (right !== left)
			slots.push(right);
		for (let i = 1; i < slots.length; i++) {
			slots[i - 1].after.push(slots[i]);
			slots[i].before.push(slots[i - 1]);
		}
		return { arc, slots, backward };
	}
}
