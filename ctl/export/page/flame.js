// SPDX-License-Identifier: GPL-2.0
// The flame graph. Its tree grows only where a box is wide enough to be seen.

const MIN_BOX_WIDTH = 1;
const MATCH_COLOUR = "#f0a0f0";
const THREAD_COLOUR = "#eaeef2";

class Box {
	/**
	 * @param {Box | null} parent
	 * @param {number} label As in Model.path(); -1 for the root.
	 * @param {Entry[]} entries
	 */
	constructor(parent, label, entries) {
		this.parent = parent;
		this.label = label;
		this.entries = entries;
		/** @type {number} */
		this.row = parent ? parent.row + 1 : 0;
		this.states = STATES.map(() => 0);
		for (const entry of entries)
			entry.states.forEach((count, state) => this.states[state] += count);
		this.samples = sum(this.states);
		/** @type {Box[] | undefined} */
		this.children = undefined;
	}
}

/** @typedef {{box: Box, x: number, width: number}} Placed */

class Flame {
	/** @param {Model} model */
	constructor(model) {
		this.model = model;
		this.root = this.zoomed = new Box(null, -1, []);
		this.reverse = false;
		this.byThread = true;
		/** @type {boolean[]} By text. */
		this.matches = [];
		/** @type {Placed[][]} By row, as far down as has been looked. */
		this.rows = [];
		this.rowsWidth = 0;
		this.pane = new Pane("#flame", (pen, first, end) => this.draw(pen, first, end),
				     (x, row) => this.describe(this.boxAt(x, row)));
		this.pane.canvas.addEventListener("click", event => {
			const { x, row } = this.pane.locate(event);

			this.zoom(this.boxAt(x, row) ?? this.zoomed);
		});
	}

	/**
	 * Keeps the zoom, as far as its path still exists.
	 * @param {Entry[]} entries
	 * @param {{reverse: boolean, byThread: boolean}} shape
	 */
	show(entries, { reverse, byThread }) {
		const sameShape = reverse === this.reverse && byThread === this.byThread;
		const labels = sameShape ? this.lineage().slice(1).map(box => box.label) : [];
		let box = this.root = new Box(null, -1, entries);

		this.reverse = reverse;
		this.byThread = byThread;
		for (const label of labels) {
			const child = this.children(box).find(c => c.label === label);

			if (!child)
				break;
			box = child;
		}
		this.zoom(box);
	}

	/** @param {Box} box */
	zoom(box) {
		const depth = box.entries.reduce(
			(most, entry) => Math.max(most, this.model.path(entry.call).length), 0);

		this.zoomed = box;
		this.rows = [];
		this.pane.setRows(depth + 2);
	}

	/** The boxes from the root to the zoomed one. */
	lineage() {
		const boxes = [];

		for (let /** @type {Box | null} */ box = this.zoomed; box; box = box.parent)
			boxes.push(box);
		return boxes.reverse();
	}

	/**
	 * An entry's label `depth` below the root; undefined past its end.
	 * @param {Entry} entry
	 * @param {number} depth
	 */
	labelAt(entry, depth) {
		const path = this.model.path(entry.call);

		if (this.byThread && depth === (this.reverse ? path.length : 0))
			return entry.group * 2;
		return path[this.reverse ? path.length - 1 - depth : depth - Number(this.byThread)];
	}

	/** @param {Box} box */
	children(box) {
		if (box.children)
			return box.children;
		/** @type {Map<number, Entry[]>} */
		const lists = new Map();

		for (const entry of box.entries) {
			const label = this.labelAt(entry, box.row);

			if (label !== undefined)
				lists.get(label)?.push(entry) ?? lists.set(label, [entry]);
		}
		box.children = [...lists].map(([label, list]) => new Box(box, label, list));
		return box.children.sort((a, b) => b.samples - a.samples || a.label - b.label);
	}

	/** @param {Placed[]} parents */
	placeChildren(parents) {
		const scale = this.rowsWidth / this.zoomed.samples;
		const placed = [];

		for (let { box: parent, x } of parents) {
			for (const box of this.children(parent)) {
				const width = box.samples * scale;

				if (width < MIN_BOX_WIDTH)
					break;
				placed.push({ box, x, width });
				x += width;
			}
		}
		return placed;
	}

	/** @param {number} row */
	placedIn(row) {
		const { width } = this.pane;

		if (!this.rows.length || this.rowsWidth !== width) {
			this.rows = this.lineage().map(box => [{ box, x: 0, width }]);
			this.rowsWidth = width;
		}
		while (this.rows.length <= row)
			this.rows.push(this.placeChildren(this.rows[this.rows.length - 1]));
		return this.rows[row] ?? [];
	}

	/**
	 * @param {number} x
	 * @param {number} row
	 */
	boxAt(x, row) {
		return this.placedIn(row).find(p => x >= p.x && x < p.x + p.width)?.box;
	}

	/** @param {Box} box */
	name(box) {
		return box.parent ? this.model.texts[box.label >> 1] :
			`all: ${box.samples.toLocaleString("en")} samples`;
	}

	/** @param {Box} box */
	isFunction(box) {
		if (!box.parent || !this.byThread)
			return Boolean(box.parent);
		return box.row !== 1 + (this.reverse ? this.model.path(box.entries[0].call).length : 0);
	}

	/** @param {Box | undefined} box */
	describe(box) {
		if (!box)
			return "";
		const seconds = (box.samples / this.model.data.hz).toFixed(3);
		const states = box.states.flatMap((count, state) =>
			count ? [`${STATES[state].name} ${percent(count, box.samples)}`] : []);

		return `${this.name(box)}${box.parent && box.label & 1 ? " (kernel)" : ""}\n` +
			`${box.samples.toLocaleString("en")} samples, ${seconds} s, ` +
			`${percent(box.samples, this.root.samples)} of all\n${states.join(", ")}`;
	}

	/**
	 * A function's box is divided among the states of its samples.
	 * @param {CanvasRenderingContext2D} pen
	 * @param {Placed} placed
	 */
	drawBox(pen, { box, x, width }) {
		const y = box.row * ROW_HEIGHT;
		const inner = width > 3 ? width - 1 : width;
		const isFunction = this.isFunction(box);
		let left = x;

		pen.globalAlpha = box.row < this.zoomed.row ? 0.55 : 1;
		if (!isFunction || this.matches[box.label >> 1]) {
			pen.fillStyle = isFunction ? MATCH_COLOUR : THREAD_COLOUR;
			pen.fillRect(x, y, inner, ROW_HEIGHT - 1);
		} else {
			box.states.forEach((count, state) => {
				const part = inner * count / box.samples;

				if (!count)
					return;
				pen.fillStyle = STATES[state][box.label & 1 ? "kernel" : "user"];
				pen.fillRect(left, y, part, ROW_HEIGHT - 1);
				left += part;
			});
		}
		drawLabel(pen, this.name(box), x, y, width);
	}

	/**
	 * @param {CanvasRenderingContext2D} pen
	 * @param {number} first
	 * @param {number} end
	 */
	draw(pen, first, end) {
		for (let row = first; row < end; row++)
			for (const placed of this.placedIn(row))
				this.drawBox(pen, placed);
	}
}
