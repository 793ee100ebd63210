// Every deck, as the class sees it in a browser.
import assert from 'node:assert/strict';
import {existsSync, readdirSync, rmSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {test} from 'node:test';

import {buildPages, findDecks, nameOf} from '../../slides/tools/build.mjs';
import {layoutProblems, openSpread} from '../../slides/tools/layout.mjs';
import {Browser, KEYS, scratchFolder} from '../report/browser/browser.mjs';

const DECK = process.env.DECK ?? '';
const folder = scratchFolder();
const deckOf = lab => lab === '00-first-kernels' ? '00-opening' : lab;

const drawing = (size, x) => `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1100 440">
    <text x="${x}" y="50" font-size="${size}">A label of some length</text></svg>`;
const FIGURES = {
    'good.svg': drawing(20, 10),
    'clipped.svg': drawing(20, 1050),
    'tiny.svg': drawing(8, 10),
    'broken.svg': '<svg',
};
// A slide for each fault, which shows that the test can fail.
const CONTROLS = [
    ['<!-- _class: figure -->\n# Fits\n\n![A](good.svg)\n\nA caption'],
    ['- A line\n'.repeat(16), /overflows by/],
    [`<div class="columns"><div>\n\n${'- A line\n'.repeat(18)}\n</div></div>`, /overflows by/],
    [`~~~text\n${'wide '.repeat(20)}\n~~~`, /too wide/],
    ['<style scoped>p { font-size: 12px }</style>\n\nSmall print', /too small to read/],
    ['![A](clipped.svg)', /is clipped/],
    ['![A](tiny.svg)', /labels are too small/],
    [`![A](good.svg)\n\n${'- A line\n'.repeat(8)}`, /labels are too small/],
    ['![A](broken.svg)', /is broken/],
];

function writeControl() {
    const deck = join(folder, '99-control.md');
    for (const [name, text] of Object.entries(FIGURES))
        writeFileSync(join(folder, name), text);
    writeFileSync(deck, CONTROLS.map(([slide]) => slide).join('\n\n---\n\n'));
    return deck;
}

async function checkControl(browser, page) {
    assert.equal(await openSpread(browser, page, 1), CONTROLS.length);
    const problems = await layoutProblems(browser);
    CONTROLS.forEach(([, expected], i) => {
        const found = problems.filter(problem => problem.startsWith(`slide ${i + 1}:`)).join('\n');
        assert.match(found, expected ?? /^$/, `slide ${i + 1}: ${found}`);
    });
}

function summarise() {
    const count = selector => document.querySelectorAll(selector).length;
    const parts = [...document.querySelectorAll('[src], link[href]')];
    return {
        figures: count('section img'),
        questions: count('section.question'),
        puzzles: count('section.puzzle'),
        feedback: count('.language-feedback'),
        notes: count('.bespoke-marp-note'),
        outside: parts.map(part => part.src ?? part.href).filter(url => !url.startsWith('data:')),
        fetched: performance.getEntriesByType('resource').map(entry => entry.name),
    };
}

async function checkDeck(browser, page, name) {
    const slides = await openSpread(browser, page, 1);
    assert.deepEqual(await layoutProblems(browser), []);
    const has = await browser.run(summarise);
    assert.deepEqual([...has.outside, ...has.fetched], [], 'the page needs other files');
    assert.ok(slides >= 15 && slides <= 32, `it has ${slides} slides, and not 15 to 32`);
    assert.ok(has.notes >= 0.8 * slides, `only ${has.notes} of ${slides} slides have notes`);
    assert.ok(has.figures >= 3, `it has only ${has.figures} figures`);
    assert.ok(has.questions > 0, 'it has no question');
    if (readdirSync('labs').map(deckOf).includes(name))
        assert.ok(has.puzzles > 0 && has.feedback > 0, 'it has no puzzle with feedback');
}

async function checkKeys(browser, page) {
    await browser.open(page);
    await browser.press(KEYS.right, KEYS.right, KEYS.left);
    assert.deepEqual(await browser.attributes('.bespoke-marp-active section', 'id'), ['2']);
}

// Which labs have slides is the instructor's choice, once they add labs of their own.
test('every lab of the course has a deck', {skip: DECK !== ''}, () => {
    const labs = readdirSync('labs').filter(lab => parseInt(lab) <= 17);
    assert.deepEqual(labs.filter(lab => !existsSync(`slides/${deckOf(lab)}.md`)), []);
});

test('the decks', async t => {
    process.once('exit', () => rmSync(folder, {recursive: true}));
    const decks = findDecks(DECK);
    assert.ok(decks.length > 0);
    const [control, ...pages] = await buildPages([writeControl(), ...decks], folder);
    const browser = await Browser.start();
    try {
        await t.test('each fault of the control is found', () => checkControl(browser, control));
        await t.test('the keys turn the slides', () => checkKeys(browser, pages[0]));
        for (const [i, name] of decks.map(nameOf).entries())
            await t.test(name, () => checkDeck(browser, pages[i], name));
    } finally {
        await browser.stop();
    }
});
