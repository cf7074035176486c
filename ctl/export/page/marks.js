// SPDX-License-Identifier: GPL-2.0
// What the timeline draws over its rows: arrows between threads, and triggers.

/**
 * From the picked wait along its chain, and to whoever ended it.
 * @param {Model} model
 * @param {Moment | undefined} picked
 */
function arrowsFrom(model, picked) {
	const piece = picked && model.pieceAt(picked);

	if (!picked || piece === undefined)
		return [];
	const waker = model.wakerOf(piece);

	return [
		...model.chainAt(picked).flatMap(({ from, to }) => to ? [{ from, to, wake: false }] : []),
		...waker ? [{ from: picked.thread, to: waker, wake: true }] : [],
	];
}

/**
 * @param {Pen} pen
 * @param {number} x
 * @param {number} from A row.
 * @param {number} to
 * @param {boolean} dotted
 */
function drawArrow(pen, x, from, to, dotted) {
	const way = Math.sign(to - from);
	const [start, end] = [(from + 0.5) * ROW_HEIGHT, (to + 0.5) * ROW_HEIGHT];

	if (!way || from < 0 || to < 0)
		return;
	pen.strokeStyle = pen.fillStyle = theme.ink;
	pen.lineWidth = 2;
	pen.setLineDash(dotted ? [2, 2] : []);
	pen.stroke(new Path2D(`M${x},${start}V${end - 8 * way}`));
	pen.setLineDash([]);
	pen.fill(new Path2D(`M${x},${end}l-5,${-9 * way}h10z`));
}

/**
 * @param {Pen} pen
 * @param {number} x
 * @param {number} row
 */
function drawTrigger(pen, x, row) {
	const diamond = new Path2D(`M${x},${row * ROW_HEIGHT + 1}l7,7.5l-7,7.5l-7,-7.5z`);

	pen.fillStyle = theme.ink;
	pen.strokeStyle = theme.paper;
	pen.lineWidth = 1.5;
	pen.fill(diamond);
	pen.stroke(diamond);
}
