// Looks at a page between rounds, takes its next step, and returns its markup once it is ready.
// This file and those before it run in a world of their own. It shares the DOM with the page, but
// nothing that the page's scripts may have replaced.

const LONGEST_ANIMATION = 10000, MOST_ANIMATIONS_IN_A_ROW = 20;

const nextFrame = () => new Promise(requestAnimationFrame);
// Asks clocks.js.
const ask = question => !dispatchEvent(new Event(question, {cancelable: true}));

// Observers of size and visibility are called only when a frame is drawn, and animations move only
// then. Returns whether an animation was brought to its end.
const draw = async () => {
	let finished = false;
	for (let turn = 0; ; turn++) {
		const ending = [document, ...shadowRoots(document)].flatMap(root => root.getAnimations())
			.filter(each => each.playState === 'running' && each.playbackRate &&
				each.timeline instanceof DocumentTimeline &&
				each.effect.getComputedTiming().endTime - each.currentTime <= LONGEST_ANIMATION);
		if (turn && (!ending.length || turn > MOST_ANIMATIONS_IN_A_ROW))
			return finished;
		ending.forEach(each => each.finish());
		finished ||= ending.length > 0;
		await nextFrame();
	}
};

// Leaves nothing for the tab's next page that the browser cannot clear from outside.
const leave = () => {
	for (const view of [window, ...Array.from({length: window.length}, (_, i) => window[i])]) {
		try {
			view.dispatchEvent(new Event('swim-taken'));
			view.name = '';
			view.sessionStorage.clear();
		} catch {
			// A frame of another origin is closed to us, and a sandboxed page has no storage.
		}
	}
};

//	selector  of --wait-for, if any
//	found     it has matched before
//	eager     a match of the selector is enough, and the page need not be quiet
//	quiet     the round has ended, and no request is open
//	idle      no request was made in the round either
//	polling   there have been too many rounds to go on waiting for an idle one
//	patient   there is still time to wait for promises
//	step      the next step, for `operate`; its kind is '' when none is left
//	last      the page's time is up
const inspect = async ({selector, found, eager, quiet, idle, polling, patient, step, last, limit}) => {
	found ||= !selector || selectAll(selector).length > 0;
	let busy = false;
	if (!last && !(eager && found)) {
		if (!quiet)
			return {found};
		const moving = step.kind === 'scroll' && isScrolling();
		const animated = !moving && await draw();
		const promised = ask('swim-promised-work'), unseen = ask('swim-unseen-work');
		if ((promised && patient) || (unseen && !polling))
			return {found, promised, unseen};
		if (!moving && !polling && (animated || !idle))
			return {found};
		if (step.kind || !found)
			return {found, outcome: step.kind ? await operate(step, found) : undefined};
		busy = promised;
	}
	const html = markup(operator?.copyBody);
	leave();
	return {ready: true, found, busy, url: operator?.url() ?? location.href, html: html.length > limit ? null : html};
};
