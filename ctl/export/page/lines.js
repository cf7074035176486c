// SPDX-License-Identifier: GPL-2.0
// The source lines of the zoomed frame, each with its share of that frame's samples.

const MAX_LINES = 200;

/**
 * The busiest lines, in the order of the source.
 * @param {Box} box
 */
function linesOf({ tree, activities, row }) {
	const { frames } = tree.model;

	return [...groupBy(activities, activity => tree.frameAt(activity, row - 1) ?? 0)]
		.map(([frame, some]) =>
			({ frame, samples: sum(some.map(activity => tree.totals.samples[activity])) }))
		.sort((a, b) => b.samples - a.samples).slice(0, MAX_LINES)
		.sort((a, b) => frames.file[a.frame] - frames.file[b.frame] ||
			frames.line[a.frame] - frames.line[b.frame]);
}

/** @param {Box} box */
function showLines(box) {
	const { model, root } = box.tree;
	const panel = element("#lines", HTMLElement);

	panel.hidden = box.kind === BOX_KIND.thread;
	if (panel.hidden)
		return;
	const rows = linesOf(box).map(({ frame, samples }) => {
		const share = percent(samples, box.samples);
		const place = make("td", model.placeText(frame) || "no line is known");
		const row = make("tr", make("td.number", share), place,
				 make("td", make("code", model.texts[model.frames.source[frame]])));

		place.title = model.texts[model.frames.file[frame]];
		row.style.background = `linear-gradient(90deg, var(--chosen) ${share}, transparent 0)`;
		return row;
	});

	panel.replaceChildren(make("h3", box.name),
		make("p.hint", `${counted(box.samples, "sample")}, ${percent(box.samples, root.samples)} of all`),
		make("table", ...rows));
}
