// SPDX-License-Identifier: GPL-2.0
// All that is known of one thread at one moment: as a tooltip, and as a panel with stacks.

// Enough to get past the C library's own frames of a wait.
const TIP_FRAMES = { user: 7, kernel: 4 };

/**
 * "180 ms, from 1.234 s to 1.414 s". A wait is timed by the clock, whatever was cut out of it.
 * @param {Model} model
 * @param {number} piece
 */
function lengthText(model, piece) {
	const { spells, pieces } = model;
	const spell = pieces.spell[piece];
	const flags = spells.flags[spell];
	const since = spells.since[spell] / 1e6 * (flags & SPELL_FLAGS.early ? -1 : 1);
	const length = spells.length[spell] / 1e6;

	if (!spell)
		return `${counted(pieces.count[piece], "sample")}, ${model.spanText(model.extentOf(piece))}`;
	return `${flags & SPELL_FLAGS.old ? "about " : ""}${durationText(length)}, ` +
		(flags & (SPELL_FLAGS.old | SPELL_FLAGS.early) ? "from before the start" :
			`from ${since.toFixed(3)} s`) +
		(flags & SPELL_FLAGS.unfinished ? " and not over" : ` to ${(since + length).toFixed(3)} s`);
}

/**
 * "held by pricer/126"
 * @param {Model} model
 * @param {number} party
 */
function partyText({ parties, texts }, party) {
	return `${texts[parties.relation[party]]} ${texts[parties.name[party]]}`;
}

/**
 * "cashier/127: waiting for mutex stock_lock"
 * @param {Model} model
 * @param {Moment} moment
 */
function doingText(model, moment) {
	const { activities, texts } = model;
	const piece = model.pieceAt(moment);

	if (piece === undefined)
		return `${moment.thread.label}: no sample`;
	const activity = model.pieces.activity[piece];

	return `${texts[activities.name[activity]]}/${moment.thread.tid}: ` +
		texts[activities.doing[activity]] + (activities.reason[activity] === IDLE ? " (idle)" : "");
}

/**
 * A call's user frames and its kernel frames, innermost first.
 * @param {Model} model
 * @param {number} call
 */
function splitStack(model, call) {
	const frames = [...model.path(call)].reverse();

	return ["user", "kernel"].map((name, kernel) =>
		({ name, frames: frames.filter(frame => model.frames.kernel[frame] === kernel) }))
		.filter(stack => stack.frames.length);
}

/**
 * @param {Model} model
 * @param {Moment} moment
 */
function describeMoment(model, moment) {
	const { pieces, frames, texts } = model;
	const piece = model.pieceAt(moment);

	if (piece === undefined)
		return doingText(model, moment);
	const parties = new Set([pieces.party[piece], model.spells.waker[pieces.spell[piece]]]);

	return [
		doingText(model, moment),
		lengthText(model, piece),
		...[...parties].filter(Boolean).map(party => partyText(model, party)),
		...splitStack(model, model.activities.call[pieces.activity[piece]]).map(stack =>
			`${stack.name[0]}: ${stack.frames.slice(0, stack.name === "user" ? TIP_FRAMES.user : TIP_FRAMES.kernel)
				.map(frame => shorten(texts[frames.name[frame]], 40)).join(" < ")}`),
	].join("\n");
}

class Details {
	/**
	 * @param {Model} model
	 * @param {Address} address
	 * @param {(moment: Moment) => void} goTo
	 */
	constructor(model, address, goTo) {
		this.model = model;
		this.address = address;
		this.goTo = goTo;
		this.panel = element("#details", HTMLElement);
	}

	update() {
		const { model, address: { picked } } = this;
		const piece = picked && model.pieceAt(picked);

		this.panel.hidden = !picked;
		if (!picked)
			return;
		this.panel.replaceChildren(make("header",
			make("h3", doingText(model, picked)),
			make("span.length", piece === undefined ? "" : lengthText(model, piece)),
			makeButton("button.close", "Close", () => this.address.change({ pick: "" }))));
		if (piece !== undefined)
			this.panel.append(make("ul", ...this.makeLinks(picked, piece)),
					  make("div.stacks", ...this.makeStacks(picked, piece)));
	}

	/**
	 * @param {string} text
	 * @param {Moment | undefined} moment
	 */
	makeLink(text, moment) {
		return make("li", text, " ", !moment ? "" :
			makeButton("button.link.go", `Go to ${moment.thread.label}`, () => this.goTo(moment)));
	}

	/**
	 * @param {Moment} picked
	 * @param {number} piece
	 */
	makeLinks(picked, piece) {
		const { model } = this;
		const spell = model.pieces.spell[piece];
		const waker = model.spells.waker[spell];
		const time = model.seconds(model.lookupPosition(piece, picked.position));
		const links = model.chainAt(picked).flatMap(({ party, from, to }, i) => {
			const start = i ? `${from.label} in turn` : `At ${model.timeText(time)}`;
			const doing = to ? doingText(model, to).replace(/^.*?\/\d+: /, ", which was ") : "";

			return party === waker && !to ? [] :
				[this.makeLink(`${start}: ${partyText(model, party)}${doing}.`, to)];
		});

		if (waker)
			links.push(this.makeLink(`At the end of its wait: ${partyText(model, waker)}.`, model.wakerOf(piece)));
		else if (spell && !links.length)
			links.push(make("li", "No holder, peer or waker is known."));
		return links;
	}

	/**
	 * Its own, that of whom it waits for at that moment, and that of its waker.
	 * @param {Moment} picked
	 * @param {number} piece
	 */
	makeStacks(picked, piece) {
		const { activities, parties, pieces, spells, texts } = this.model;
		const awaited = this.model.chainAt(picked)[0]?.to;
		const theirs = awaited && this.model.pieceAt(awaited);
		const spell = pieces.spell[piece];

		return [
			{ title: picked.thread.label, call: activities.call[pieces.activity[piece]] },
			{ title: `${awaited?.thread.label} at that moment`,
			  call: theirs === undefined ? 0 : activities.call[pieces.activity[theirs]] },
			{ title: `${texts[parties.name[spells.waker[spell]]]} as it ended the wait`,
			  call: spells.call[spell] },
		].filter(({ call }) => call).map(({ title, call }) => this.makeStack(title, call));
	}

	/**
	 * @param {string} title
	 * @param {number} call
	 */
	makeStack(title, call) {
		const { model } = this;
		const lists = splitStack(model, call).map(({ name, frames }) => make(`ol.${name}`,
			...frames.map(frame => make("li", model.texts[model.frames.name[frame]], " ",
						    make("span.hint", model.placeText(frame))))));

		return make("section", make("h4", title), make("div", ...lists));
	}
}
