// SPDX-License-Identifier: GPL-2.0
// A row for each thread or fold, on which a range, some threads or one wait can be chosen.

const INDENT = 10;
const DRAG_THRESHOLD = 4;
const KEY_STEPS = 50; // Across the timeline, where there are no pieces to step by.

class Timeline {
	/**
	 * @param {RowTree} tree
	 * @param {Address} address
	 * @param {Filter} filter
	 */
	constructor(tree, address, filter) {
		this.model = filter.model;
		this.tree = tree;
		this.address = address;
		this.filter = filter;
		this.axis = new Axis(this.model);
		this.painter = new TrackPainter(filter, this.axis, false);
		/** @type {ShownRow[]} */
		this.rows = [];
		/** The keyboard's place. Shift and an arrow select from `anchor` to it. */
		this.cursor = { row: 0, position: 0, anchor: 0 };
		/** @type {{x: number, row: number, range?: Span} | undefined} */
		this.drag = undefined;

		this.pane = new Pane("#timeline", this);
		this.pane.canvas.addEventListener("pointerdown", event => this.press(event));
		this.pane.canvas.addEventListener("pointermove", event => this.move(event));
		this.pane.canvas.addEventListener("pointerup", () => this.release());
		this.pane.canvas.addEventListener("lostpointercapture", () => {
			this.drag = undefined;
			this.pane.redraw();
		});
		this.axis.explain(moment => this.goTo(moment));
	}

	/** @param {Filter} filter */
	update(filter) {
		const { view } = this.address;

		this.filter = filter;
		this.rows = this.tree.unfold(view, this.wantedThreads());
		this.cursor.row = clamp(this.cursor.row, 0, this.rows.length - 1);
		this.pane.setRows(this.rows.length);
		this.rescale();
	}

	rescale() {
		const { view } = this.address;

		Object.assign(this.axis, { left: view.left, right: view.right, width: this.pane.width });
		this.painter = new TrackPainter(this.filter, this.axis,
			this.address.isChanged(["scope", "search", "hidden", "state"]));
	}

	/**
	 * Among many threads, a search or a choice in the graph or the waits leaves only
	 * the rows that it concerns. Among few, it only fades the others.
	 * @returns {(thread: Thread) => boolean}
	 */
	wantedThreads() {
		const { model, filter, address: { view, picked } } = this;
		const narrows = model.threads.length > AUTO_ROWS &&
			(filter.search.active || /^(wait|arc|node)-/.test(view.scope));
		const involved = new Set(picked && [picked, ...arrowsFrom(model, picked).map(arrow => arrow.to)]
			.map(moment => moment.thread));
		const wanted = model.threads.map(thread => {
			let concerned = !narrows;

			for (let piece = thread.first; !concerned && piece < thread.end; piece++)
				concerned = filter.concerns(thread, piece);
			return involved.has(thread) || (concerned && (thread.ran || !view.hideStill));
		});

		return thread => wanted[thread.index];
	}

	/**
	 * The thread's own row or, if that is folded away, the fold's. Else -1.
	 * @param {Thread} thread
	 */
	rowOf(thread) {
		const keys = [`thread-${thread.id}`, ...this.tree.foldsAround(thread)];

		return this.rows.findLastIndex(({ row }) => keys.includes(row.key));
	}

	/**
	 * Shows the details of a moment, and brings it into view.
	 * @param {Moment} moment
	 */
	goTo(moment) {
		const { left, right, opened, closed } = this.address.view;
		const folds = this.tree.foldsAround(moment.thread);
		const inView = moment.position >= left && moment.position < right;

		this.address.change({
			pick: pickOf(moment),
			opened: changeList(opened, folds, true),
			closed: changeList(closed, folds, false),
			...inView ? {} : this.spanAround(moment.position, right - left),
		});
		this.cursor = { row: this.rowOf(moment.thread), position: moment.position, anchor: moment.position };
		this.pane.reveal(this.cursor.row);
		this.pane.frame.focus({ preventScroll: true });
		element("#details", HTMLElement).scrollIntoView({ block: "nearest" });
		this.pane.frame.scrollIntoView({ block: "nearest" });
	}

	/**
	 * @param {number} position
	 * @param {number} ticks
	 */
	spanAround(position, ticks) {
		const length = clamp(Math.round(ticks), 1, this.model.ticks);
		const left = clamp(position - Math.floor(length / 2), 0, this.model.ticks - length);

		return { left, right: left + length };
	}

	/** @param {ShownRow} shown */
	toggleFold({ row, open }) {
		const { opened, closed } = this.address.view;

		this.address.change({
			opened: changeList(opened, [row.key], !open),
			closed: changeList(closed, [row.key], open),
		});
	}

	/**
	 * Opens or closes a fold, or shows the details of what a thread was doing.
	 * @param {ShownRow} shown
	 * @param {number} position
	 */
	activate(shown, position) {
		const moment = { thread: shown.row.threads[0], position };

		if (shown.row.children.length)
			this.toggleFold(shown);
		else if (this.model.pieceAt(moment) !== undefined)
			this.address.change({ pick: pickOf(moment) });
	}

	/** @param {PointerEvent} event */
	press(event) {
		if (event.button)
			return;
		this.drag = this.pane.locate(event);
		this.pane.canvas.setPointerCapture(event.pointerId);
	}

	/** @param {PointerEvent} event */
	move(event) {
		const { drag, axis } = this;
		const { x } = this.pane.locate(event);

		if (!drag || drag.x < NAME_WIDTH || (!drag.range && Math.abs(x - drag.x) < DRAG_THRESHOLD))
			return;
		drag.range = {
			from: axis.toPosition(Math.min(x, drag.x)),
			to: axis.toPosition(Math.max(x, drag.x)) + 1,
		};
		this.pane.redraw();
	}

	release() {
		const { drag } = this;
		const shown = drag && this.rows[drag.row];

		if (drag?.range)
			this.address.change(drag.range);
		if (!shown || drag.range)
			return;
		const position = this.axis.toPosition(drag.x);

		this.cursor = { row: drag.row, position, anchor: position };
		if (drag.x >= NAME_WIDTH)
			this.activate(shown, position);
		else if (shown.row.children.length && drag.x < (shown.depth + 2) * INDENT)
			this.toggleFold(shown);
		else
			this.address.toggleScope(shown.row.key);
	}

	/** @param {KeyboardEvent} event */
	actionFor({ key, shiftKey }) {
		const { cursor, address, axis } = this;
		const shown = this.rows[cursor.row];
		const page = Math.floor(this.pane.frame.clientHeight / ROW_HEIGHT);
		const zoom = (/** @type {number} */ factor) => address.change(
			this.spanAround(cursor.position, (axis.right - axis.left) * factor), "magnify");

		return shown && {
			ArrowUp: () => this.moveCursor(cursor.row - 1, cursor.position, false),
			ArrowDown: () => this.moveCursor(cursor.row + 1, cursor.position, false),
			PageUp: () => this.moveCursor(cursor.row - page, cursor.position, false),
			PageDown: () => this.moveCursor(cursor.row + page, cursor.position, false),
			ArrowLeft: () => this.moveCursor(cursor.row, this.stepFrom(shown.row, -1), shiftKey),
			ArrowRight: () => this.moveCursor(cursor.row, this.stepFrom(shown.row, 1), shiftKey),
			Home: () => this.moveCursor(cursor.row, 0, shiftKey),
			End: () => this.moveCursor(cursor.row, Infinity, shiftKey),
			Enter: () => this.activate(shown, cursor.position),
			" ": () => address.toggleScope(shown.row.key),
			"+": () => zoom(0.5),
			"-": () => zoom(2),
		}[key];
	}

	/**
	 * The position of the next wait, or of the one before; at least a pixel away.
	 * @param {Row} row
	 * @param {1 | -1} way
	 */
	stepFrom(row, way) {
		const { model, axis, cursor: { position } } = this;
		const piece = model.pieceAt({ thread: row.threads[0], position });

		if (row.children.length || piece === undefined)
			return position + way * Math.ceil((axis.right - axis.left) / KEY_STEPS);
		const { from, to } = model.extentOf(piece);

		return position + way * Math.max(way > 0 ? to - position : position - from + 1,
						 Math.floor(1 / axis.scale));
	}

	/**
	 * @param {number} row
	 * @param {number} position
	 * @param {boolean} selecting
	 */
	moveCursor(row, position, selecting) {
		const { cursor, address, axis } = this;

		cursor.row = clamp(row, 0, this.rows.length - 1);
		cursor.position = clamp(position, 0, this.model.ticks - 1);
		if (selecting)
			address.change({
				from: Math.min(cursor.anchor, cursor.position),
				to: Math.max(cursor.anchor, cursor.position) + 1,
			}, "range");
		else
			cursor.anchor = cursor.position;
		if (cursor.position < axis.left || cursor.position >= axis.right)
			address.change(this.spanAround(cursor.position, axis.right - axis.left),
				       selecting ? "range" : "magnify");
		this.pane.pointAt(axis.toX(cursor.position + 0.5), cursor.row);
	}

	/**
	 * @param {number} x
	 * @param {number} index
	 */
	describe(x, index) {
		const { model, axis } = this;
		const row = this.rows[index]?.row;

		if (!row || this.drag?.range)
			return "";
		const position = axis.toPosition(x);
		const name = row.children.length ? `${row.label}: ${counted(row.threads.length, "thread")}` :
			row.label;

		if (x < NAME_WIDTH)
			return [name, ...cgroupsOf(model, row), ...row.selected ? [] :
				["not selected: shown because it is waited for"]].join("\n");
		return [
			row.children.length ? `${name}\nat ${model.timeText(model.seconds(position))}: ` +
				this.painter.describeFold(row.threads, position) :
				describeMoment(model, { thread: row.threads[0], position }),
			axis.describeCut(x),
			axis.describeTrigger(x, row.threads),
		].filter(Boolean).join("\n");
	}

	/** @param {Pen} pen */
	drawPick(pen) {
		const { model, axis, address: { picked } } = this;
		const piece = picked && model.pieceAt(picked);

		if (!picked || piece === undefined)
			return;
		const { from, to } = model.extentOf(piece);

		if (to > axis.left && from < axis.right)
			drawOutline(pen, axis.toX(from) - 1, this.rowOf(picked.thread),
				    axis.toX(to) - axis.toX(from) + 1, theme.ink);
		for (const arrow of arrowsFrom(model, picked).filter(a => axis.shows(a.to)))
			drawArrow(pen, axis.toX(arrow.to.position + (arrow.wake ? 1 : 0.5)),
				  this.rowOf(arrow.from), this.rowOf(arrow.to.thread), arrow.wake);
	}

	/**
	 * @param {Pen} pen
	 * @param {ShownRow} shown
	 * @param {number} y
	 */
	drawRow(pen, { row, depth, open }, y) {
		const x = depth * INDENT;

		if (row.key === this.address.view.scope) {
			pen.fillStyle = theme.shade;
			pen.fillRect(0, y, NAME_WIDTH, ROW_HEIGHT);
		}
		drawLabel(pen, `${!row.children.length ? " " : open ? "▾" : "▸"} ${row.label}`, x, y,
			  NAME_WIDTH - x, row.selected && row.busy ? theme.ink : theme.muted);
		this.painter.paint(pen, row, y);
	}

	/**
	 * @param {Pen} pen
	 * @param {number} first
	 * @param {number} end
	 */
	draw(pen, first, end) {
		const { model, axis, cursor } = this;
		const { from, to } = this.drag?.range ?? this.address.view;
		const [top, height] = [first * ROW_HEIGHT, (end - first) * ROW_HEIGHT];

		if (axis.width !== this.pane.width)
			this.rescale();
		axis.drawRuler();
		this.rows.slice(first, end).forEach((shown, i) => this.drawRow(pen, shown, top + i * ROW_HEIGHT));
		axis.drawCuts(pen, top, top + height);
		pen.fillStyle = theme.paper;
		pen.globalAlpha = 0.7;
		pen.fillRect(NAME_WIDTH, top, axis.toX(from) - NAME_WIDTH, height);
		pen.fillRect(axis.toX(to), top, axis.width, height);
		pen.globalAlpha = 1;
		this.drawPick(pen);
		for (const trigger of model.data.triggers.filter(t => axis.shows(t))) {
			const thread = model.threadsById.get(trigger.thread);

			if (thread)
				drawTrigger(pen, axis.toX(trigger.position), this.rowOf(thread));
		}
		if (this.pane.hasKeyboard) {
			drawOutline(pen, 0, cursor.row, NAME_WIDTH);
			drawOutline(pen, axis.toX(cursor.position) - 2, cursor.row, axis.scale + 4);
		}
	}
}
