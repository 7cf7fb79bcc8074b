// visit.cjs login URL FILE: logs in with Playwright, and saves its storage state.
// visit.cjs replay URL FILE: presses More in a replayed page, prints its rows, and saves a picture.
const {chromium} = require('playwright-core');

const jobs = {
	async login(page, path) {
		await page.click('button');
		await page.getByText('Ann').waitFor();
		await page.context().storageState({path});
	},
	async replay(page, path) {
		const replayed = page.frameLocator('iframe').frameLocator('iframe');
		await replayed.getByText('Accept').click();
		for (let last = 39; last < 100; last += 20) {
			await replayed.locator('.more').click();
			await replayed.getByText(`Row ${last}`).waitFor();
		}
		console.log((await replayed.locator('h3').allTextContents()).join('\n'));
		await page.screenshot({path});
	},
};

(async ([job, url, path]) => {
	const browser = await chromium.launch({executablePath: process.env.CHROMIUM});
	try {
		const page = await browser.newPage();
		await page.goto(url);
		await jobs[job](page, path);
	} finally {
		await browser.close();
	}
})(process.argv.slice(2));
