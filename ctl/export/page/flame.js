// SPDX-License-Identifier: GPL-2.0
// The flame graph, with the outermost frames on top.

const MIN_BOX_WIDTH = 1;
const USER_ALPHA = 0.6;

/** @typedef {{box: Box, x: number, width: number}} Placed */

class Flame {
	/**
	 * @param {Address} address
	 * @param {Filter} filter
	 * @param {Totals} totals
	 */
	constructor(address, filter, totals) {
		this.model = filter.model;
		this.address = address;
		this.search = filter.search;
		this.tree = new BoxTree(this.model, totals, address.view);
		this.zoomed = this.cursor = this.tree.root;
		/** @type {Placed[][]} By row, as far down as has been looked. */
		this.rows = [];
		this.rowsWidth = 0;
		this.pane = new Pane("#flame", this);
		// It keeps the height of the deepest stack, so that zooming does not move the page.
		this.pane.frame.style.height =
			`${(this.model.depths.reduce((a, b) => Math.max(a, b)) + 2) * ROW_HEIGHT}px`;
		element("#hide-idle", HTMLElement).onclick = () =>
			address.change({ hidden: changeList(address.view.hidden, ["idle"], true) });
		this.pane.canvas.addEventListener("click", event => {
			const { x, row } = this.pane.locate(event);

			this.zoom(this.boxAt(x, row) ?? this.zoomed);
		});
	}

	/**
	 * The view keeps its zoom even while that frame has no samples.
	 * @param {Filter} filter
	 * @param {Totals} totals
	 */
	update(filter, totals) {
		const { view } = this.address;
		const labels = splitList(view.zoom).map(Number);
		const { tree } = this;

		if (totals !== tree.totals || view.reverse !== tree.reverse || view.byThread !== tree.byThread)
			this.tree = new BoxTree(this.model, totals, view);
		this.search = filter.search;
		this.zoomed = this.cursor = this.tree.find(labels);
		this.rows = [];
		this.pane.setRows(this.tree.heightOf(this.zoomed));
		this.explain(this.zoomed.row < labels.length);
	}

	/** @param {boolean} zoomIsEmpty */
	explain(zoomIsEmpty) {
		const { root, totals } = this.tree;
		const idle = root.reasons[IDLE];

		Object.assign(element("#hide-idle", HTMLElement), {
			hidden: 2 * idle <= root.samples || idle === root.samples,
			textContent: `Leave out the idle ${percent(idle, root.samples)}`,
		});
		element("#flame-note", HTMLElement).textContent = [
			!this.address.view.critical ? "" :
				"Each waiting sample is replaced by what its root was doing at that tick.",
			!totals.offPath ? "" :
				`Left out, as idle, lost or outside the export: ${counted(totals.offPath, "sample")}.`,
			root.samples ? "" : "No sample is left: the bar at the top has what narrows them.",
			!zoomIsEmpty || !root.samples ? "" : "The zoomed frame has no samples in this selection.",
		].join(" ").trim() || "User code has a weaker colour than the kernel. Click a frame for its lines.";
	}

	/** @param {Box} box */
	zoom(box) {
		this.address.change({ zoom: box.lineage().slice(1).map(b => b.label).join(".") });
	}

	/** @param {Placed[]} parents */
	placeChildren(parents) {
		const scale = this.rowsWidth / this.zoomed.samples;
		const placed = [];

		for (let { box: parent, x } of parents) {
			for (const box of parent.children) {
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
			this.rows = this.zoomed.lineage().map(box => [{ box, x: 0, width }]);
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

	/** @param {KeyboardEvent} event */
	actionFor({ key }) {
		const { cursor } = this;
		const row = this.placedIn(cursor.row);
		const at = row.findIndex(placed => placed.box === cursor);
		const moveTo = (/** @type {Placed | undefined} */ placed) => () => {
			const { box, x, width } = placed ?? row[Math.max(at, 0)];

			this.cursor = box;
			this.pane.pointAt(x + Math.min(width / 2, 40), box.row);
		};

		return {
			ArrowLeft: moveTo(row[at - 1]),
			ArrowRight: moveTo(row[at + 1]),
			ArrowUp: moveTo(this.placedIn(cursor.row - 1).find(p => p.box === cursor.parent)),
			ArrowDown: moveTo(this.placedIn(cursor.row + 1).find(p => p.box.parent === cursor)),
			Enter: () => this.zoom(cursor),
			" ": () => this.zoom(cursor),
		}[key];
	}

	/**
	 * @param {number} x
	 * @param {number} row
	 */
	describe(x, row) {
		const box = this.boxAt(x, row);

		if (!box)
			return "";
		const reasons = box.reasons.flatMap((count, reason) =>
			count ? [`${REASONS[reason].name} ${percent(count, box.samples)}`] : []);

		return `${box.name}${box.kind === BOX_KIND.kernel ? " (kernel)" : ""}\n` +
			`${counted(box.samples, "sample")}, ${durationText(box.samples / this.model.data.hz)}, ` +
			`${percent(box.samples, this.tree.root.samples)} of all\n${reasons.join("; ")}`;
	}

	/**
	 * A function's box is divided among the reasons of its samples. A bar along its
	 * bottom is the share of them that the search finds.
	 * @param {Pen} pen
	 * @param {Placed} placed
	 */
	drawBox(pen, { box, x, width }) {
		const y = box.row * ROW_HEIGHT;
		const inner = width > 3 ? width - 1 : width;
		const matches = this.search.findsText(box.text);
		let left = x;

		if (matches || box.kind === BOX_KIND.thread) {
			pen.fillStyle = matches ? theme.match : theme.shade;
			pen.fillRect(x, y, inner, ROW_HEIGHT - 1);
		} else {
			pen.globalAlpha = (box.kind === BOX_KIND.user ? USER_ALPHA : 1) *
				(this.search.active && !box.found ? FADED : 1);
			box.reasons.forEach((count, reason) => {
				if (!count)
					return;
				pen.fillStyle = theme.reasons[reason];
				pen.fillRect(left, y, inner * count / box.samples, ROW_HEIGHT - 1);
				left += inner * count / box.samples;
			});
			pen.globalAlpha = 1;
		}
		if (box.found) {
			pen.fillStyle = theme.match;
			pen.fillRect(x, y + ROW_HEIGHT - 4, inner * box.found / box.samples, 3);
		}
		drawLabel(pen, box.name, x, y, width, box.row < this.zoomed.row ? theme.muted : theme.ink);
		if (box === this.cursor && this.pane.hasKeyboard)
			drawOutline(pen, x, box.row, width);
		else if (box === this.zoomed && box.parent)
			drawOutline(pen, x, box.row, width, theme.ink);
	}

	/**
	 * @param {Pen} pen
	 * @param {number} first
	 * @param {number} end
	 */
	draw(pen, first, end) {
		for (let row = first; row < end; row++)
			for (const placed of this.placedIn(row))
				this.drawBox(pen, placed);
	}
}
