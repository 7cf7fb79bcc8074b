// Looks at a page between rounds, and returns its markup once it is ready. It runs in a world of
// its own, which shares the DOM but nothing that the page's scripts may have replaced.
//	quiet     the round has ended, and no request is open
//	calm      nor was one made in the round
//	restless  there have been too many rounds to go on waiting for a calm one
//	patient   a match of `selector` is not enough: the page must also be calm or restless
//	last      its time is up
async ({selector, quiet, scroll, calm, restless, patient, last, limit}) => {
	const frame = () => new Promise(requestAnimationFrame);

	const shadowRoots = (root, found = []) => {
		for (const {shadowRoot} of root.querySelectorAll('*')) {
			if (shadowRoot) {
				found.push(shadowRoot);
				shadowRoots(shadowRoot, found);
			}
		}
		return found;
	};

	// A screen at a time, since what loads when it comes into view has to come into view.
	const scrollToEnd = async () => {
		const overflows = box => box.scrollHeight > box.clientHeight + 1 &&
			(box === document.scrollingElement || /auto|scroll/.test(getComputedStyle(box).overflowY));
		const boxes = [document, ...shadowRoots(document)]
			.flatMap(root => [...root.querySelectorAll('*')]).filter(overflows);
		const ends = boxes.map(box => box.scrollHeight - box.clientHeight);
		let steps = 0;
		for (; steps < 50; steps++) {
			const moved = boxes.filter((box, i) => {
				const from = box.scrollTop, step = Math.max(box.clientHeight, (ends[i] - from) / (50 - steps));
				box.scrollTo({top: Math.min(from + step, ends[i]), behavior: 'instant'});
				return box.scrollTop > from;
			});
			if (!moved.length)
				break;
			await frame();
		}
		return steps > 0;
	};

	// Copies the tree as it is shown: a shadow root's content in its host, and the host's children
	// in their slots. Those in no slot come last. No element comes to life in the `inert` document.
	const flatten = (node, inert) => {
		const copy = inert.importNode(node, node instanceof HTMLTemplateElement);
		const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
		const children = node.shadowRoot ?
			[...node.shadowRoot.childNodes, ...[...node.childNodes].filter(child => !child.assignedSlot)] :
			assigned.length ? assigned : node.childNodes;
		for (const child of children)
			copy.appendChild(flatten(child, inert));
		return copy;
	};

	const markup = () => {
		if (document.characterSet !== 'UTF-8') {
			for (const meta of document.querySelectorAll('meta[charset]'))
				meta.setAttribute('charset', 'utf-8');
			for (const meta of document.querySelectorAll('meta[http-equiv=content-type i]'))
				meta.content = 'text/html; charset=utf-8';
		}
		const inert = shadowRoots(document).length && document.cloneNode(false);
		const parts = [...document.childNodes].map(node => node instanceof Element ?
			(inert ? flatten(node, inert) : node).outerHTML : new XMLSerializer().serializeToString(node));
		// Neither a lone surrogate nor a NUL can be written in HTML.
		return parts.join('\n').toWellFormed().replaceAll('\0', '\uFFFD');
	};

	const scrolled = scroll && await scrollToEnd();
	const delegated = !dispatchEvent(new Event('swim-delegated', {cancelable: true}));
	const found = !selector ||
		[document, ...shadowRoots(document)].some(root => root.querySelector(selector));
	const done = !scrolled && (restless || (calm && !delegated));
	if (last || (found && (done || !patient))) {
		const html = markup();
		try {
			sessionStorage.clear();
		} catch {
			// A sandboxed page has no storage.
		}
		return {ready: true, found, url: location.href, html: html.length > limit ? null : html};
	}
	// Observers of size and visibility are called only when a frame is drawn.
	if (quiet)
		await frame();
	return {scrolled, delegated};
}
