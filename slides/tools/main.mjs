// Builds the decks in build/slides/. `make slides` and `make slide-pictures` run it.
//
//     main.mjs html|pdf|pictures [DECK]
import {mkdirSync, rmSync, writeFileSync} from 'node:fs';
import {basename, join} from 'node:path';

import {Browser} from '../../tests/report/browser/browser.mjs';

import {Fault, filesIn} from './base.mjs';
import {buildPages, findDecks, writeIndex} from './build.mjs';
import {layoutProblems, openSpread} from './layout.mjs';

const OUT = 'build/slides';
const PICTURES = join(OUT, 'pictures');
const SHEET = {
    columns: 3,
    rows: 4,
    scale: 0.5
};

/** @param {string} page */
const pdfOf = page => page.replace(/html$/, 'pdf');

/**
 * Saves what a command of Chromium's DevTools protocol returns.
 * @param {Browser} browser
 * @param {string} cmd
 * @param {object} params
 * @param {string} file
 */
async function save(browser, cmd, params, file) {
    const {data} = await browser.send('/goog/cdp/execute', {cmd, params});
    writeFileSync(file, Buffer.from(data, 'base64'));
    console.log(`  wrote ${file}`);
}

/** @type {(browser: Browser, page: string) => Promise<void>} */
async function printPdf(browser, page) {
    await browser.open(page);
    await save(browser, 'Page.printToPDF', {printBackground: true, preferCSSPageSize: true},
               pdfOf(page));
}

/** @type {(browser: Browser, page: string) => Promise<void>} */
async function drawSheets(browser, page) {
    const name = basename(page, '.html');
    const {columns, rows, scale} = SHEET;
    mkdirSync(PICTURES, {recursive: true});
    filesIn(PICTURES).filter(file => basename(file).startsWith(name)).forEach(file => rmSync(file));
    const allRows = Math.ceil(await openSpread(browser, page, columns) / columns);
    for (const problem of await layoutProblems(browser)) {
        console.error(`slides/${name}.md: ${problem}`);
        process.exitCode = 1;
    }
    for (let row = 0; row < allRows; row += rows) {
        const height = Math.min(rows, allRows - row) * 740;
        const clip = {x: 0, y: row * 740, width: columns * 1300, height, scale};
        await save(browser, 'Page.captureScreenshot', {clip, captureBeyondViewport: true},
                   join(PICTURES, `${name}-${row / rows + 1}.png`));
    }
}

/**
 * @param {string[]} pages
 * @param {typeof printPdf} action
 * @returns {Promise<string | undefined>} why there is no browser
 */
async function inBrowser(pages, action) {
    const browser = await Browser.start().catch(error => String(error.message));
    if (typeof browser === 'string')
        return `${browser}; run: scripts/install-packages.sh browser`;
    try {
        for (const page of pages)
            await action(browser, page);
    } finally {
        await browser.stop();
    }
}

/**
 * @param {string} goal
 * @param {string} [deck]
 */
async function main(goal, deck = '') {
    const decks = findDecks(deck);
    if (decks.length === 0)
        throw new Fault(`No deck is named slides/${deck}*.md. Give two digits, as in DECK=04.`);
    const pages = await buildPages(decks, OUT);
    pages.forEach(page => rmSync(pdfOf(page), {force: true}));
    const trouble =
        goal !== 'html' && await inBrowser(pages, goal === 'pdf' ? printPdf : drawSheets);
    writeIndex(OUT);
    if (trouble && goal === 'pictures')
        throw new Fault(`The pictures need Chromium: ${trouble}`);
    if (trouble)
        console.log(`There are no PDFs, which need Chromium: ${trouble}`);
    console.log(`Open ${OUT}/index.html`);
}

main(process.argv[2], process.argv[3]).catch(error => {
    console.error(error instanceof Fault ? error.message : error);
    process.exit(1);
});
