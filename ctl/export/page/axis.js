// SPDX-License-Identifier: GPL-2.0
// The timeline's scale, its ruler, and the places where time was cut out of it.

const NAME_WIDTH = 200;
const RULER_STEP = 90;
const MAX_LISTED_TRIGGERS = 12;

/**
 * To 1, 2 or 5 times a power of ten.
 * @param {number} value
 */
function roundUp(value) {
	const unit = 10 ** Math.floor(Math.log10(value));

	return unit * ([1, 2, 5].find(factor => factor * unit >= value) ?? 10);
}

/** @typedef {{position: number, start: number, dropped: number, paused: number}} Cut In seconds. */

/**
 * @param {Data} data
 * @returns {Cut[]}
 */
function findCuts({ segments, hz }) {
	return segments.slice(1).map(({ position, seconds, dropped }, i) => {
		const start = segments[i].seconds + (position - segments[i].position) / hz;
		const paused = seconds - start - dropped / hz;

		return { position, start, dropped: dropped / hz, paused: paused > 1e-6 ? paused : 0 };
	});
}

class Axis {
	/** @param {Model} model */
	constructor(model) {
		this.model = model;
		this.canvas = element("#axis", HTMLCanvasElement);
		this.cuts = findCuts(model.data);
		this.left = 0;
		this.right = model.ticks;
		this.width = NAME_WIDTH + 1;
	}

	/** Pixels for each tick. */
	get scale() {
		return Math.max(this.width - NAME_WIDTH, 1) / (this.right - this.left);
	}

	/** @param {number} position */
	toX(position) {
		return NAME_WIDTH + (clamp(position, this.left, this.right) - this.left) * this.scale;
	}

	/** @param {number} x */
	toPosition(x) {
		return clamp(this.left + Math.floor((x - NAME_WIDTH) / this.scale), this.left, this.right - 1);
	}

	/** @param {{position: number}} mark */
	shows({ position }) {
		return position >= this.left && position <= this.right;
	}

	/**
	 * What was cut out at `x`, if anything.
	 * @param {number} x
	 */
	describeCut(x) {
		const cuts = this.cuts.filter(cut => this.shows(cut) && Math.abs(this.toX(cut.position) - x) < 3);

		return cuts.slice(0, 3).map(({ start, dropped, paused }) => [
			dropped && `${durationText(dropped)} not kept by the flight recorder`,
			paused && `paused for ${durationText(paused)}`,
		].filter(Boolean).join(" and ") + `, from ${this.model.timeText(start)}`).join("\n");
	}

	/**
	 * @param {number} x
	 * @param {Thread[]} threads
	 */
	describeTrigger(x, threads) {
		const near = this.model.data.triggers.some(trigger => this.shows(trigger) &&
			Math.abs(this.toX(trigger.position) - x) < 8 && threads.some(t => t.id === trigger.thread));

		return near ? "◆ this wait set off the flight recorder" : "";
	}

	/**
	 * Says what the marks on the timeline mean, and lists the triggers.
	 * @param {(moment: Moment) => void} goTo
	 */
	explain(goTo) {
		const { model } = this;
		const gaps = this.cuts.map(cut => cut.dropped).filter(Boolean);
		const pauses = this.cuts.map(cut => cut.paused).filter(Boolean);
		const triggers = model.data.triggers.flatMap(({ thread: id, position }) => {
			const thread = model.threadsById.get(id);

			return thread ? [{ thread, position }] : [];
		});
		const cut = [
			gaps.length && `${counted(gaps.length, "gap")} of ${durationText(sum(gaps))} in all, ` +
				"when the flight recorder kept nothing because no long wait began or ended",
			pauses.length && `${counted(pauses.length, "pause")} of ${durationText(sum(pauses))} in all`,
		].filter(Boolean);
		const notes = element("#marks", HTMLElement);

		if (cut.length)
			notes.append(make("p", `Dashed lines are time that is cut out: ${cut.join("; ")}.`));
		if (triggers.length)
			notes.append(make("p", `◆ ${counted(triggers.length, "wait")} set off the flight recorder: `,
				...triggers.slice(0, MAX_LISTED_TRIGGERS).flatMap(moment => [makeButton(
					"button.link.trigger",
					`${moment.thread.label} at ${model.timeText(model.seconds(moment.position))}`,
					() => goTo(moment)), " "]),
				triggers.length > MAX_LISTED_TRIGGERS ? "…" : ""));
	}

	/** Round times within each segment, and the time at which each begins. */
	drawRuler() {
		const { segments, hz } = this.model.data;
		const pen = blankCanvas(this.canvas, this.width, ROW_HEIGHT);
		const step = roundUp(Math.max(RULER_STEP / this.scale, 1) / hz);
		let free = 0;

		segments.forEach((segment, i) => {
			const from = Math.max(segment.position, this.left);
			const to = Math.min(segments[i + 1]?.position ?? Infinity, this.right);
			const start = segment.seconds + (from - segment.position) / hz;

			for (let time = i ? start : Math.ceil(start / step - 1e-9) * step;
			     from + (time - start) * hz < to - 1e-6;
			     time = (Math.floor(time / step + 1e-9) + 1) * step) {
				const x = Math.round(this.toX(from + (time - start) * hz));
				const text = this.model.timeText(time);
				const end = x + text.length * CHAR_WIDTH + 8;

				// The start of the next segment says more.
				if (x < free || end > this.width || (time > start && end > this.toX(to)))
					continue;
				drawLabel(pen, text, x, 0, this.width - x, theme.muted);
				pen.fillRect(x, 3, 1, ROW_HEIGHT);
				free = end;
			}
		});
	}

	/**
	 * @param {Pen} pen
	 * @param {number} top
	 * @param {number} bottom
	 */
	drawCuts(pen, top, bottom) {
		pen.beginPath();
		for (const cut of this.cuts.filter(c => this.shows(c))) {
			pen.moveTo(Math.round(this.toX(cut.position)), top);
			pen.lineTo(Math.round(this.toX(cut.position)), bottom);
		}
		pen.strokeStyle = theme.paper;
		pen.lineWidth = 4;
		pen.stroke();
		pen.strokeStyle = theme.ink;
		pen.lineWidth = 2;
		pen.setLineDash([4, 3]);
		pen.stroke();
		pen.setLineDash([]);
	}
}
