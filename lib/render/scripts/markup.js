// Writes the DOM out as HTML, in a form that other programs read as a visitor saw it.

const shadowRoots = (root, found = []) => {
	for (const {shadowRoot} of root.querySelectorAll('*')) {
		if (shadowRoot) {
			found.push(shadowRoot);
			shadowRoots(shadowRoot, found);
		}
	}
	return found;
};

// Like querySelectorAll, but it also looks in open shadow roots.
const selectAll = (query, roots = shadowRoots(document)) =>
	[document, ...roots].flatMap(root => [...root.querySelectorAll(query)]);

// No element comes to life in this document, so copies are made in it.
let inert;

// Keeps a shadow root's style sheet to its host, once it is written there.
const scoped = css =>
	`@scope {${css.replace(/:host\(/g, ':scope:is(').replace(/:host(?![\w-])/g, ':scope')}}`;

// A node's children as they are shown: a shadow root's content in its host, and the host's children
// in their slots. Those in no slot come last.
const shownChildren = node => {
	if (node.shadowRoot)
		return [...node.shadowRoot.childNodes, ...[...node.childNodes].filter(child => !child.assignedSlot)];
	const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
	return assigned.length ? assigned : [...node.childNodes];
};

// Copies the tree as it is shown. `body` is a copy to use in place of the document's body.
const flatten = (node, body) => {
	if (body && node === document.body)
		return body;
	inert ??= document.cloneNode(false);
	const copy = inert.importNode(node, node instanceof HTMLTemplateElement);
	// Its content is text here, and markup in a document that runs no scripts.
	try {
		if (node.localName === 'noscript')
			return Object.assign(copy, {innerHTML: node.innerHTML, hidden: true});
	} catch {
		// A page that requires trusted types forbids this, and so keeps the text.
	}
	if (node instanceof HTMLStyleElement && node.parentNode instanceof ShadowRoot)
		return Object.assign(copy, {textContent: scoped(node.textContent)});
	for (const child of shownChildren(node))
		copy.appendChild(flatten(child, body));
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
const writeRules = (all, roots) => {
	const text = sheet => [...sheet.cssRules].map(rule => rule.cssText).join('\n').replaceAll('</', '<\\/');
	for (const style of all('style')) {
		if (style.sheet?.cssRules.length && !style.textContent.trim())
			style.textContent = text(style.sheet);
	}
	for (const root of [document, ...roots]) {
		const parent = root === document ? document.head : root;
		for (const sheet of root.adoptedStyleSheets)
			parent?.appendChild(document.createElement('style')).append(text(sheet));
	}
};

// `copyBody` may give a body to write in place of the document's.
const markup = copyBody => {
	const roots = shadowRoots(document), all = query => selectAll(query, roots);
	if (document.characterSet !== 'UTF-8')
		declareUtf8(all);
	writeRules(all, roots);
	for (const noscript of all('noscript'))
		noscript.hidden = true;
	const body = copyBody?.();
	const parts = [...document.childNodes].map(node => node instanceof Element ?
		(body || roots.length ? flatten(node, body) : node).outerHTML :
		new XMLSerializer().serializeToString(node));
	// Neither a lone surrogate nor a NUL can be written in HTML.
	return parts.join('\n').toWellFormed().replaceAll('\0', '\uFFFD');
};
