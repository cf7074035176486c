// SPDX-License-Identifier: GPL-2.0
// The flame graph's tree. It grows only where a box is asked for its children.

// A label is three times a text, plus one of these.
const BOX_KIND = { user: 0, kernel: 1, thread: 2, count: 3 };

class Box {
	/**
	 * @param {BoxTree} tree
	 * @param {Box | undefined} parent
	 * @param {number} label
	 * @param {number[]} activities
	 */
	constructor(tree, parent, label, activities) {
		const { totals, model } = tree;

		this.tree = tree;
		this.parent = parent;
		this.label = label;
		this.text = Math.floor(label / BOX_KIND.count);
		this.kind = label % BOX_KIND.count;
		this.activities = activities;
		/** @type {number} */
		this.row = parent ? parent.row + 1 : 0;
		this.reasons = REASONS.map(() => 0);
		this.found = 0;
		for (const activity of activities) {
			this.reasons[model.activities.reason[activity]] += totals.samples[activity];
			this.found += totals.found[activity];
		}
		this.samples = sum(this.reasons);
		/** @type {Box[] | undefined} */
		this.grown = undefined;
	}

	/** The widest first. */
	get children() {
		const { tree, row } = this;

		return this.grown ??= [...groupBy(this.activities, activity => tree.labelAt(activity, row))]
			.flatMap(([label, some]) => label < 0 ? [] : [new Box(tree, this, label, some)])
			.sort((a, b) => b.samples - a.samples || a.label - b.label);
	}

	get name() {
		return this.parent ? this.tree.model.texts[this.text] :
			`all: ${counted(this.samples, "sample")}`;
	}

	/**
	 * The boxes from the root to this one.
	 * @returns {Box[]}
	 */
	lineage() {
		const boxes = [];

		for (let /** @type {Box | undefined} */ box = this; box; box = box.parent)
			boxes.push(box);
		return boxes.reverse();
	}
}

class BoxTree {
	/**
	 * @param {Model} model
	 * @param {Totals} totals
	 * @param {View} view
	 */
	constructor(model, totals, { reverse, byThread }) {
		const activities = [];

		this.model = model;
		this.totals = totals;
		this.reverse = reverse;
		this.byThread = byThread;
		for (let activity = 1; activity < totals.samples.length; activity++)
			if (totals.samples[activity])
				activities.push(activity);
		this.root = new Box(this, undefined, BOX_KIND.thread, activities);
	}

	/**
	 * An activity's frame `depth` below the root; undefined for its thread, and past its end.
	 * @param {number} activity
	 * @param {number} depth
	 * @returns {number | undefined}
	 */
	frameAt(activity, depth) {
		const path = this.model.path(this.model.activities.call[activity]);

		return path[this.reverse ? path.length - 1 - depth : depth - Number(this.byThread)];
	}

	/**
	 * -1 past the end of the activity's stack.
	 * @param {number} activity
	 * @param {number} depth
	 */
	labelAt(activity, depth) {
		const { depths, frames, activities } = this.model;

		if (this.byThread && depth === (this.reverse ? depths[activities.call[activity]] : 0))
			return activities.pool[activity] * BOX_KIND.count + BOX_KIND.thread;
		const frame = this.frameAt(activity, depth);

		return frame === undefined ? -1 : frames.name[frame] * BOX_KIND.count + frames.kernel[frame];
	}

	/**
	 * The box at the end of a path of labels, or the last on the way that has samples.
	 * @param {number[]} labels
	 */
	find(labels) {
		let box = this.root;

		for (const label of labels) {
			const child = box.children.find(c => c.label === label);

			if (!child)
				break;
			box = child;
		}
		return box;
	}

	/**
	 * The rows that a box needs, with those above it.
	 * @param {Box} box
	 */
	heightOf(box) {
		const { depths, activities } = this.model;

		return 1 + Number(this.byThread) + box.activities.reduce(
			(most, activity) => Math.max(most, depths[activities.call[activity]]), 0);
	}
}
