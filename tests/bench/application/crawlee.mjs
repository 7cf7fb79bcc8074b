// crawlee.mjs BROWSER URL CLICKS: crawls as Crawlee does by default, and presses each page's button
// that many times. Prints each page's heading and number of rows.
import {PlaywrightCrawler, log} from '@crawlee/playwright';

const [executablePath, url, clicks] = process.argv.slice(2);
log.setLevel(log.LEVELS.OFF);
const crawler = new PlaywrightCrawler({
	launchContext: {launchOptions: {executablePath}},
	async requestHandler({page, enqueueLinks}) {
		const heading = await page.textContent('h1');
		for (let click = 1; click <= clicks; click++) {
			await page.click('button');
			await page.waitForFunction(rows => document.querySelectorAll('p').length > rows, 20 * click);
		}
		console.log(`${heading}: ${await page.locator('p').count()}`);
		await enqueueLinks();
	},
});
await crawler.run([url]);
