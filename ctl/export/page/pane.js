// SPDX-License-Identifier: GPL-2.0
// What the flame graph and the timeline share: rows on a scrolling canvas.

const ROW_HEIGHT = 17;
const CHAR_WIDTH = 6.7;

/** @typedef {CanvasRenderingContext2D} Pen */

/** The colours of page.css, which depend on the browser's theme. */
const theme = { ink: "", muted: "", paper: "", shade: "", accent: "", match: "", reasons: [""] };

function readTheme() {
	const style = getComputedStyle(document.documentElement);
	const colour = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`);

	for (const name of ["ink", "muted", "paper", "shade", "accent", "match"])
		Object.assign(theme, { [name]: colour(name) });
	theme.reasons = REASONS.map(reason => colour(reason.id));
}

/**
 * Clears a canvas and gives it a size in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
function blankCanvas(canvas, width, height) {
	const pen = /** @type {Pen} */ (canvas.getContext("2d"));

	canvas.width = width * devicePixelRatio;
	canvas.height = height * devicePixelRatio;
	canvas.style.width = `${width}px`;
	canvas.style.height = `${height}px`;
	pen.scale(devicePixelRatio, devicePixelRatio);
	pen.font = "11px monospace";
	pen.textBaseline = "middle";
	return pen;
}

/**
 * Writes as much of `text` as fits, in the row whose top is `y`.
 * @param {Pen} pen
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {number} width
 */
function drawLabel(pen, text, x, y, width, colour = theme.ink) {
	const room = Math.floor((width - 6) / CHAR_WIDTH);

	if (room < 4)
		return;
	pen.fillStyle = colour;
	pen.fillText(shorten(text, room), x + 3, y + ROW_HEIGHT / 2, width - 6);
}

/**
 * @param {Pen} pen
 * @param {number} x
 * @param {number} row
 * @param {number} width
 */
function drawOutline(pen, x, row, width, colour = theme.accent) {
	pen.strokeStyle = colour;
	pen.lineWidth = 2;
	pen.strokeRect(x + 1, row * ROW_HEIGHT + 1, Math.max(width - 2, 1), ROW_HEIGHT - 2);
}

/**
 * @typedef {object} Rows What a pane shows.
 * @property {(pen: Pen, first: number, end: number) => void} draw
 *	Draws the rows from `first` to `end`, at ROW_HEIGHT times their number.
 * @property {(x: number, row: number) => string} describe The tooltip there.
 * @property {(event: KeyboardEvent) => (() => void) | undefined} actionFor
 */

/** Only the rows in view are drawn, so their number costs nothing. */
class Pane {
	/**
	 * @param {string} selector
	 * @param {Rows} rows
	 */
	constructor(selector, rows) {
		this.frame = element(selector, HTMLElement);
		this.sheet = element(`${selector} div`, HTMLElement);
		this.canvas = element(`${selector} canvas`, HTMLCanvasElement);
		this.tip = element("#tip", HTMLElement);
		this.rows = rows;
		this.scheduled = false;

		new ResizeObserver(() => this.redraw()).observe(this.frame);
		for (const type of ["scroll", "focus", "blur"])
			this.frame.addEventListener(type, () => this.redraw());
		this.frame.addEventListener("blur", () => this.tip.hidden = true);
		this.frame.addEventListener("keydown", event => this.press(event));
		this.canvas.addEventListener("pointerleave", () => this.tip.hidden = true);
		this.canvas.addEventListener("pointermove", event => {
			const { x, row } = this.locate(event);

			this.showTip(event.clientX, event.clientY, rows.describe(x, row));
		});
	}

	get width() {
		return this.frame.clientWidth;
	}

	/** Whether the keyboard's cursor is to be drawn. */
	get hasKeyboard() {
		return this.frame.matches(":focus-visible");
	}

	/** @param {KeyboardEvent} event */
	press(event) {
		const action = this.rows.actionFor(event);

		if (!action || event.ctrlKey || event.altKey || event.metaKey)
			return;
		event.preventDefault();
		action();
		this.redraw();
	}

	/** @param {number} rows */
	setRows(rows) {
		this.sheet.style.height = `${rows * ROW_HEIGHT}px`;
		this.redraw();
	}

	/** @param {MouseEvent} event */
	locate(event) {
		const { left, top } = this.frame.getBoundingClientRect();
		const y = event.clientY - top + this.frame.scrollTop;

		return { x: event.clientX - left, row: Math.floor(y / ROW_HEIGHT) };
	}

	/** @param {number} row */
	reveal(row) {
		const { frame } = this;

		frame.scrollTop = clamp(frame.scrollTop, (row + 1) * ROW_HEIGHT - frame.clientHeight,
					row * ROW_HEIGHT);
	}

	/**
	 * Shows what the pointer would, for the keyboard's cursor.
	 * @param {number} x
	 * @param {number} row
	 */
	pointAt(x, row) {
		this.reveal(row);
		this.frame.scrollIntoView({ block: "nearest" });
		const { left, top } = this.frame.getBoundingClientRect();

		this.showTip(left + x, top + (row + 0.5) * ROW_HEIGHT - this.frame.scrollTop,
			     this.rows.describe(x, row));
	}

	/**
	 * @param {number} x
	 * @param {number} y
	 * @param {string} text
	 */
	showTip(x, y, text) {
		const { tip } = this;

		tip.textContent = text;
		tip.hidden = !text;
		const above = y + 20 + tip.offsetHeight > innerHeight;

		tip.style.left = `${clamp(x + 12, 0, innerWidth - tip.offsetWidth - 20)}px`;
		tip.style.top = `${above ? y - 12 - tip.offsetHeight : y + 16}px`;
	}

	redraw() {
		if (this.scheduled)
			return;
		this.scheduled = true;
		requestAnimationFrame(() => {
			const { clientHeight, scrollTop } = this.frame;
			const pen = blankCanvas(this.canvas, this.width, clientHeight);

			this.scheduled = false;
			pen.translate(0, -scrollTop);
			this.rows.draw(pen, Math.floor(scrollTop / ROW_HEIGHT),
				       Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT));
		});
	}
}
