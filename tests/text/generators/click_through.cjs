// click_through.cjs URL [replay]: follows VitePress's links to the next page, and prints each headline.
const {chromium} = require('playwright-core');

(async ([url, replay]) => {
	const browser = await chromium.launch({executablePath: process.env.CHROMIUM});
	try {
		const page = await browser.newPage();
		await page.goto(url);
		const site = replay ? page.frameLocator('iframe').frameLocator('iframe') : page;
		for (let last = '-'; ;) {
			const headline = site.locator('h1', {hasNotText: last});
			await headline.waitFor();
			// The router takes over a moment after the page has loaded.
			await page.waitForTimeout(1000);
			console.log(last = (await headline.textContent()).replace('\u200B', '').trim());
			if (!await site.locator('.pager-link.next').count())
				break;
			await site.locator('.pager-link.next').click();
		}
	} finally {
		await browser.close();
	}
})(process.argv.slice(2));
