// SPDX-License-Identifier: GPL-2.0
// A row for each thread, on which a time range and a thread can be selected.

const NAME_WIDTH = 170;
const AXIS_STEP = 90;
const TIP_FRAMES = 5;

/**
 * To 1, 2 or 5 times a power of ten.
 * @param {number} ticks
 */
function roundUp(ticks) {
	const unit = 10 ** Math.max(Math.floor(Math.log10(ticks)), 0);

	return unit * ([1, 2, 5].find(factor => factor * unit >= ticks) ?? 10);
}

class Timeline {
	/**
	 * @param {Model} model
	 * @param {() => void} onSelect
	 */
	constructor(model, onSelect) {
		this.model = model;
		this.onSelect = onSelect;
		/** @type {Span} */
		this.whole = { from: 0, to: Math.max(model.data.ticks, 1) };
		this.view = this.whole;
		this.range = this.whole;
		/** @type {Thread | undefined} */
		this.thread = undefined;
		/** @type {number | undefined} Where the drag began. */
		this.anchor = undefined;

		this.axis = element("#axis", HTMLCanvasElement);
		this.pane = new Pane("#timeline", (pen, first, end) => this.draw(pen, first, end),
				     (x, row) => this.describe(x, model.threads[row]));
		this.pane.setRows(model.threads.length);
		this.pane.canvas.addEventListener("pointerdown", event => this.press(event));
		this.pane.canvas.addEventListener("pointermove", event => this.drag(event));
		this.pane.canvas.addEventListener("lostpointercapture", () => this.anchor = undefined);
	}

	/** Pixels for each tick. */
	get scale() {
		return Math.max(this.pane.width - NAME_WIDTH, 1) / (this.view.to - this.view.from);
	}

	/** @param {number} position */
	toX(position) {
		return NAME_WIDTH + Math.max(position - this.view.from, 0) * this.scale;
	}

	/** @param {number} x */
	toPosition(x) {
		const position = this.view.from + Math.floor((x - NAME_WIDTH) / this.scale);

		return Math.min(Math.max(position, this.view.from), this.view.to - 1);
	}

	/**
	 * @param {Span} range
	 * @param {Thread | undefined} thread
	 */
	select(range, thread) {
		this.range = range;
		this.thread = thread;
		this.pane.redraw();
		this.onSelect();
	}

	magnify() {
		this.view = this.range;
		this.pane.redraw();
	}

	clear() {
		this.view = this.whole;
		this.select(this.whole, undefined);
	}

	/** @param {PointerEvent} event */
	press(event) {
		const { x, row } = this.pane.locate(event);
		const thread = this.model.threads[row];

		if (event.button)
			return;
		if (x < NAME_WIDTH) {
			this.select(this.range, thread === this.thread ? undefined : thread);
			return;
		}
		this.anchor = this.toPosition(x);
		this.pane.canvas.setPointerCapture(event.pointerId);
		this.select(this.view, this.thread);
	}

	/** @param {PointerEvent} event */
	drag(event) {
		if (this.anchor === undefined)
			return;
		const position = this.toPosition(this.pane.locate(event).x);

		this.select({
			from: Math.min(this.anchor, position),
			to: Math.max(this.anchor, position) + 1,
		}, this.thread);
	}

	/** @param {number} seconds */
	time(seconds) {
		return `${seconds.toFixed(Math.ceil(Math.log10(this.model.data.hz)))} s`;
	}

	describeSelection() {
		const { model, range, thread } = this;
		const from = this.time(model.seconds(range.from));
		const to = this.time(model.seconds(range.to - 1) + 1 / model.data.hz);

		return `${thread ? model.threadLabel(thread) : "all threads"}, ${from} to ${to}`;
	}

	/**
	 * @param {number} x
	 * @param {Thread | undefined} thread
	 */
	describe(x, thread) {
		if (!thread || this.anchor !== undefined)
			return "";
		const { model } = this;
		const position = this.toPosition(x);
		const at = model.findRun(thread, position);
		const run = thread.runs.slice(at, at + RUN.size);

		if (x < NAME_WIDTH || !run.length || run[RUN.position] > position)
			return model.threadLabel(thread);
		const labels = [...model.path(run[RUN.call])].reverse();
		const innermost = (/** @type {number} */ kernel) => labels
			.filter(label => (label & 1) === kernel).slice(0, TIP_FRAMES)
			.map(label => model.texts[label >> 1]).join(" < ") || "-";

		return `${model.texts[run[RUN.name]]}/${thread.tid} ` +
			`from ${this.time(model.seconds(run[RUN.position]))} ` +
			`for ${this.time(run[RUN.count] / model.data.hz)}\n` +
			`${STATES[run[RUN.state]].name} ${model.texts[run[RUN.wait]]}\n` +
			`k: ${innermost(1)}\nu: ${innermost(0)}`;
	}

	/**
	 * Draws at most one run for each pixel, however many there are.
	 * @param {CanvasRenderingContext2D} pen
	 * @param {Thread} thread
	 * @param {number} y
	 */
	drawRuns(pen, thread, y) {
		const { runs } = thread;
		const { scale, view } = this;
		let at = this.model.findRun(thread, view.from);

		while (at < runs.length && runs[at + RUN.position] < view.to) {
			const from = Math.max(runs[at + RUN.position], view.from);
			const to = Math.max(runs[at + RUN.position] + runs[at + RUN.count],
					    from + 1 / scale);
			const x = Math.round(this.toX(from));
			const width = Math.round(this.toX(Math.min(to, view.to))) - x;

			pen.fillStyle = STATES[runs[at + RUN.state]].kernel;
			pen.fillRect(x, y + 1, width > 6 ? width - 1 : width, ROW_HEIGHT - 2);
			at = this.model.findRun(thread, to);
		}
	}

	drawAxis() {
		const { width } = this.pane;
		const pen = blankCanvas(this.axis, width, ROW_HEIGHT);
		const step = roundUp(AXIS_STEP / this.scale);

		for (let at = Math.ceil(this.view.from / step) * step; at < this.view.to; at += step) {
			const x = Math.round(this.toX(at));

			drawLabel(pen, this.time(this.model.seconds(at)), x, 0, width - x);
			pen.fillRect(x, 3, 1, ROW_HEIGHT);
		}
	}

	/**
	 * @param {CanvasRenderingContext2D} pen
	 * @param {number} first
	 * @param {number} end
	 */
	draw(pen, first, end) {
		const top = first * ROW_HEIGHT;
		const height = (end - first) * ROW_HEIGHT;

		this.drawAxis();
		this.model.threads.slice(first, end).forEach((thread, i) => {
			const y = top + i * ROW_HEIGHT;

			pen.globalAlpha = this.thread && this.thread !== thread ? 0.3 : 1;
			drawLabel(pen, this.model.threadLabel(thread), 0, y, NAME_WIDTH);
			this.drawRuns(pen, thread, y);
		});
		pen.globalAlpha = 1;
		// Where a pause or a flight recorder left time out.
		pen.fillStyle = INK;
		for (const { position } of this.model.data.pieces)
			if (position > this.view.from && position < this.view.to)
				pen.fillRect(this.toX(position) - 1, top, 2, height);
		pen.fillStyle = "#ffffffb0";
		pen.fillRect(NAME_WIDTH, top, this.toX(this.range.from) - NAME_WIDTH, height);
		pen.fillRect(this.toX(this.range.to), top, this.pane.width, height);
	}
}
