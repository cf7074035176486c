// SPDX-License-Identifier: GPL-2.0
// Paints what the threads of one row of the timeline did, in the colours of the reasons.

const TRACK_HEIGHT = ROW_HEIGHT - 2;
const FADED = 0.3;
// With fewer pixels than this for each piece, a thread is painted as a fold is.
const MIN_PIECE_WIDTH = 2;
// A few busy threads stay visible among thousands of idle ones.
const MIN_BUSY_HEIGHT = 3;

// A shade is twice a reason, plus 1 if it is faded. They are stacked in this order.
const SHADES = [0, 1].flatMap(faded => REASONS.map((_, reason) => 2 * reason + faded))
	.sort((a, b) => Number(a >> 1 === IDLE) - Number(b >> 1 === IDLE));

/**
 * @param {Pen} pen
 * @param {number} shade
 */
function useShade(pen, shade) {
	pen.fillStyle = theme.reasons[shade >> 1];
	pen.globalAlpha = shade & 1 ? FADED : 1;
}

/** It is good for one filter, one scale and one theme. */
class TrackPainter {
	/**
	 * @param {Filter} filter
	 * @param {Axis} axis
	 * @param {boolean} narrowed Whether the threads that only are waited for fade too.
	 */
	constructor(filter, axis, narrowed) {
		this.model = filter.model;
		this.filter = filter;
		this.axis = axis;
		this.narrowed = narrowed;
		/** @type {Map<Row, HTMLCanvasElement>} */
		this.pictures = new Map();
	}

	/**
	 * @param {Thread} thread
	 * @param {number} piece
	 */
	shadeOf(thread, piece) {
		const { activities, pieces } = this.model;
		const bright = (!thread.selected && !this.narrowed) || this.filter.highlights(thread, piece);

		return 2 * activities.reason[pieces.activity[piece]] + Number(!bright);
	}

	/**
	 * @param {Pen} pen
	 * @param {Row} row
	 * @param {number} y
	 */
	paint(pen, row, y) {
		const { model, axis } = this;
		const [thread] = row.threads;
		const count = model.findPiece(thread, axis.right) - model.findPiece(thread, axis.left);

		if (!row.children.length && count * MIN_PIECE_WIDTH < axis.width - NAME_WIDTH) {
			this.paintPieces(pen, thread, y);
			return;
		}
		const picture = this.pictures.get(row) ?? this.paintColumns(row.threads);

		this.pictures.set(row, picture);
		pen.imageSmoothingEnabled = false;
		pen.drawImage(picture, NAME_WIDTH, y + 1);
	}

	/**
	 * One bar for each wait, with its name where there is room.
	 * @param {Pen} pen
	 * @param {Thread} thread
	 * @param {number} y
	 */
	paintPieces(pen, thread, y) {
		const { model, axis } = this;
		const { from, activity, spell } = model.pieces;

		for (let piece = model.findPiece(thread, axis.left);
		     piece < thread.end && from[piece] < axis.right; piece++) {
			const shade = this.shadeOf(thread, piece);
			const x = Math.round(axis.toX(from[piece]));

			while (piece + 1 < thread.end && spell[piece + 1] === spell[piece] &&
			       from[piece + 1] === model.endOf(piece) &&
			       this.shadeOf(thread, piece + 1) === shade)
				piece++;
			const width = Math.max(Math.round(axis.toX(model.endOf(piece))) - x, 1);

			useShade(pen, shade);
			pen.fillRect(x, y + 1, width > 4 ? width - 1 : width, TRACK_HEIGHT);
			if (width > 8 * CHAR_WIDTH)
				drawLabel(pen, this.nameOf(activity[piece]), x, y, width,
					  shade >> 1 === IDLE ? theme.muted : theme.ink);
		}
		pen.globalAlpha = 1;
	}

	/** @param {number} activity */
	nameOf(activity) {
		const { activities, texts } = this.model;
		const stopped = STATES[activities.state[activity]] === "stopped";

		return texts[(stopped ? activities.doing : activities.what)[activity]];
	}

	/**
	 * For each shade, by how many threads its count changes at each pixel.
	 * @param {Thread[]} threads
	 * @param {number} width
	 */
	countShades(threads, width) {
		const { model, axis: { left, right, scale } } = this;
		const { from } = model.pieces;
		const steps = SHADES.map(() => new Float64Array(width + 2));
		/** @type {(changes: Float64Array, position: number, by: number) => void} */
		const step = (changes, position, by) => {
			const x = (position - left) * scale;
			const pixel = Math.floor(x);

			changes[pixel] += by * (pixel + 1 - x);
			changes[pixel + 1] += by * (x - pixel);
		};

		for (const thread of threads) {
			for (let piece = model.findPiece(thread, left);
			     piece < thread.end && from[piece] < right; piece++) {
				const changes = steps[this.shadeOf(thread, piece)];

				step(changes, Math.max(from[piece], left), 1);
				step(changes, Math.min(model.endOf(piece), right), -1);
			}
		}
		return steps;
	}

	/**
	 * Divides each column of pixels among the shades, by their time.
	 * @param {Thread[]} threads
	 */
	paintColumns(threads) {
		const width = Math.max(this.axis.width - NAME_WIDTH, 1);
		const picture = Object.assign(document.createElement("canvas"), { width, height: TRACK_HEIGHT });
		const pen = /** @type {Pen} */ (picture.getContext("2d"));
		const steps = this.countShades(threads, width);
		const counts = SHADES.map(() => 0);
		const paths = SHADES.map(() => new Path2D());

		for (let x = 0; x < width; x++) {
			steps.forEach((changes, shade) => counts[shade] += changes[x]);
			const present = SHADES.filter(shade => counts[shade] > 1e-6);
			const all = sum(present.map(shade => counts[shade]));
			const busy = sum(present.map(shade => shade >> 1 === IDLE ? 0 : counts[shade]));
			const busyHeight = Math.max(TRACK_HEIGHT * busy / all, MIN_BUSY_HEIGHT * Math.min(busy, 1));
			let y = TRACK_HEIGHT;

			for (const shade of present) {
				const height = counts[shade] * (shade >> 1 === IDLE ?
					(TRACK_HEIGHT - busyHeight) / (all - busy) : busyHeight / busy);

				paths[shade].rect(x, y -= height, 1, height);
			}
		}
		paths.forEach((path, shade) => {
			useShade(pen, shade);
			pen.fill(path);
		});
		return picture;
	}

	/**
	 * "3 lock, 1 running": what the threads of a fold were doing at a position.
	 * @param {Thread[]} threads
	 * @param {number} position
	 */
	describeFold(threads, position) {
		const { model } = this;
		const pieces = threads.flatMap(thread => model.pieceAt({ thread, position }) ?? []);

		return [...groupBy(pieces, piece => model.activities.reason[model.pieces.activity[piece]])]
			.sort(([, a], [, b]) => b.length - a.length)
			.map(([reason, some]) => `${some.length.toLocaleString("en")} ${REASONS[reason].name}`)
			.join("; ");
	}
}
