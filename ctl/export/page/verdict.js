// SPDX-License-Identifier: GPL-2.0
// The top of the page: what was recorded, the verdict, the next step and the caveats.

const MAX_OPEN_CAVEATS = 3;

/**
 * Each sentence begins with a few words and a colon.
 * @param {string} sentence
 */
function makeSentence(sentence) {
	const end = sentence.indexOf(": ") + 1;

	return make("p", make("strong", sentence.slice(0, end)), sentence.slice(end));
}

/** @param {Data} data */
function showVerdict({ heading, sentences, gain, hint, caveats, summary }) {
	const [target, ...figures] = heading.split(/ {2}(?=\d|sampler cost)/);
	const notes = caveats.map(caveat => make("p", caveat));
	const more = notes.splice(MAX_OPEN_CAVEATS);

	document.title = `${target}: ${sentences[0]}`;
	element("#heading", HTMLElement).append(make("h1", target), figures.join(" · "));
	element("#verdict", HTMLElement).append(
		...[...sentences, ...gain ? [`Gain: ${gain}.`] : []].map(makeSentence));
	if (more.length)
		notes.push(make("details", make("summary", counted(more.length, "more note")), ...more));
	element("#notes", HTMLElement).append(...hint ? [makeSentence(`Next: ${hint}.`)] : [], ...notes);
	element("#summary", HTMLElement).textContent = summary;
}
