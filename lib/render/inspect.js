// Looks at a page between rounds, and returns its markup once it is ready. It runs in a world of
// its own, which shares the DOM but nothing that the page's scripts may have replaced.
//	quiet       the round has ended, and no request is open
//	idle        no request was made in the round either
//	polling     there have been too many rounds to go on waiting for an idle one
//	scroll      it may be scrolled to its end once more
//	needsQuiet  a match of `selector` is not enough: the page must also be idle or polling
//	last        its time is up
async ({selector, quiet, scroll, idle, polling, needsQuiet, last, limit}) => {
	const shadowRoots = (root, found = []) => {
		for (const {shadowRoot} of root.querySelectorAll('*')) {
			if (shadowRoot) {
				found.push(shadowRoot);
				shadowRoots(shadowRoot, found);
			}
		}
		return found;
	};

	// Notes each box that scrolls, and where it ends now.
	const planScroll = () => {
		const scrolls = box => box.scrollHeight > box.clientHeight + 1 &&
			(box === document.scrollingElement || /auto|scroll/.test(getComputedStyle(box).overflowY));
		return [document, ...shadowRoots(document)]
			.flatMap(root => [...root.querySelectorAll('*')]).filter(scrolls).map(box => {
				const end = box.scrollHeight - box.clientHeight;
				return {box, end, step: Math.max(box.clientHeight, (end - box.scrollTop) / 50)};
			});
	};

	// A screen at a time, since what loads when it comes into view has to come into view.
	// Returns the part of the plan that is left, or null if nothing moved.
	const scrollOn = plan => {
		const moved = plan.filter(({box, end, step}) => {
			const from = box.scrollTop;
			box.scrollTo({top: Math.min(from + step, end), behavior: 'instant'});
			return box.scrollTop > from;
		});
		return moved.length ? moved.filter(({box, end}) => box.scrollTop < end - 1) : null;
	};

	// Keeps a shadow root's style sheet to its host, once it is written there.
	const scoped = css =>
		`@scope {${css.replace(/:host\(/g, ':scope:is(').replace(/:host(?![\w-])/g, ':scope')}}`;

	// Copies the tree as it is shown: a shadow root's content in its host, and the host's children
	// in their slots. Those in no slot come last. No element comes to life in the `inert` document.
	const flatten = (node, inert) => {
		const copy = inert.importNode(node, node instanceof HTMLTemplateElement);
		// Its content is text here, and markup in a document that runs no scripts.
		try {
			if (node.localName === 'noscript')
				return Object.assign(copy, {innerHTML: node.innerHTML});
		} catch {
			// A page that requires trusted types forbids this, and so keeps the text.
		}
		if (node instanceof HTMLStyleElement && node.parentNode instanceof ShadowRoot)
			return Object.assign(copy, {textContent: scoped(node.textContent)});
		const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
		const children = node.shadowRoot ?
			[...node.shadowRoot.childNodes, ...[...node.childNodes].filter(child => !child.assignedSlot)] :
			assigned.length ? assigned : node.childNodes;
		for (const child of children)
			copy.appendChild(flatten(child, inert));
		return copy;
	};

	// A query is sent in its page's encoding, so those that UTF-8 would change are spelled out.
	const declareUtf8 = all => {
		for (const meta of all('meta[charset]'))
			meta.setAttribute('charset', 'utf-8');
		for (const meta of all('meta[http-equiv=content-type i]'))
			meta.content = 'text/html; charset=utf-8';
		for (const name of ['href', 'src', 'action']) {
			for (const element of all(`[${name}*="?"]`)) {
				if (/[^\0-\x7F]/.test(element.getAttribute(name)) && typeof element[name] === 'string')
					element.setAttribute(name, element[name]);
			}
		}
	};

	// Rules that a script gave straight to a sheet, as CSS-in-JS libraries do, are in no element.
	const writeRules = all => {
		const text = sheet => [...sheet.cssRules].map(rule => rule.cssText).join('\n').replaceAll('</', '<\\/');
		for (const style of all('style')) {
			if (style.sheet?.cssRules.length && !style.textContent.trim())
				style.textContent = text(style.sheet);
		}
		for (const sheet of document.adoptedStyleSheets)
			document.head?.appendChild(document.createElement('style')).append(text(sheet));
	};

	const markup = () => {
		const roots = [document, ...shadowRoots(document)];
		const all = query => roots.flatMap(root => [...root.querySelectorAll(query)]);
		if (document.characterSet !== 'UTF-8')
			declareUtf8(all);
		writeRules(all);
		for (const noscript of all('noscript'))
			noscript.hidden = true;
		const inert = roots.length > 1 && document.cloneNode(false);
		const parts = [...document.childNodes].map(node => node instanceof Element ?
			(inert ? flatten(node, inert) : node).outerHTML : new XMLSerializer().serializeToString(node));
		// Neither a lone surrogate nor a NUL can be written in HTML.
		return parts.join('\n').toWellFormed().replaceAll('\0', '\uFFFD');
	};

	const underWay = globalThis.plan?.length > 0;
	if (quiet && (underWay || (scroll && (idle || polling))))
		globalThis.plan = scrollOn(underWay ? plan : planScroll());
	else if (!underWay)
		globalThis.plan = null;
	const scrolled = underWay || plan !== null, scrolling = plan?.length > 0;
	const threadsBusy = !dispatchEvent(new Event('swim-threads', {cancelable: true}));
	const found = !selector ||
		[document, ...shadowRoots(document)].some(root => root.querySelector(selector));
	const done = !scrolled && (polling || (idle && !threadsBusy));
	if (last || (found && (done || !needsQuiet))) {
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
		await new Promise(requestAnimationFrame);
	return {scrolled, scrolling, threadsBusy};
}
