// SPDX-License-Identifier: GPL-2.0
// What the flame graph and the timeline share: rows on a scrolling canvas.

const ROW_HEIGHT = 17;
const CHAR_WIDTH = 6.7;
const INK = "#1c2128";

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 */
function element(selector, type) {
	const found = document.querySelector(selector);

	if (!(found instanceof type))
		throw new Error(`no ${selector}`);
	return found;
}

/**
 * Clears a canvas and gives it a size in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
function blankCanvas(canvas, width, height) {
	const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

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
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {number} width
 */
function drawLabel(pen, text, x, y, width) {
	const room = Math.floor((width - 6) / CHAR_WIDTH);

	if (room < 3)
		return;
	pen.fillStyle = INK;
	pen.fillText(text.length > room ? `${text.slice(0, room - 1)}…` : text,
		     x + 3, y + ROW_HEIGHT / 2, width - 6);
}

/**
 * @param {number} part
 * @param {number} whole
 */
function percent(part, whole) {
	return `${(whole ? 100 * part / whole : 0).toFixed(1)}%`;
}

/** Only the rows in view are drawn, so their number costs nothing. */
class Pane {
	/**
	 * @param {string} selector
	 * @param {(pen: CanvasRenderingContext2D, first: number, end: number) => void} draw
	 *	Draws the rows from `first` to `end`, at ROW_HEIGHT times their number.
	 * @param {(x: number, row: number) => string} describe The tooltip there.
	 */
	constructor(selector, draw, describe) {
		this.frame = element(selector, HTMLElement);
		this.sheet = element(`${selector} div`, HTMLElement);
		this.canvas = element(`${selector} canvas`, HTMLCanvasElement);
		this.tip = element("#tip", HTMLElement);
		this.draw = draw;
		this.scheduled = false;

		new ResizeObserver(() => this.redraw()).observe(this.frame);
		this.frame.addEventListener("scroll", () => this.redraw());
		this.canvas.addEventListener("pointerleave", () => this.tip.hidden = true);
		this.canvas.addEventListener("pointermove", event => {
			const { x, row } = this.locate(event);

			this.showTip(event, describe(x, row));
		});
	}

	get width() {
		return this.frame.clientWidth;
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

	/**
	 * @param {MouseEvent} event
	 * @param {string} text
	 */
	showTip({ clientX, clientY }, text) {
		const { tip } = this;

		tip.textContent = text;
		tip.hidden = !text;
		const above = clientY + 20 + tip.offsetHeight > innerHeight;

		tip.style.left = `${Math.min(clientX + 12, innerWidth - tip.offsetWidth - 20)}px`;
		tip.style.top = `${above ? clientY - 8 - tip.offsetHeight : clientY + 16}px`;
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
			this.draw(pen, Math.floor(scrollTop / ROW_HEIGHT),
				  Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT));
		});
	}
}
