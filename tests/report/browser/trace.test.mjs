// The page of `clkit trace`, made from real runs and used as a learner would use it.
import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import {mkdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {join, resolve} from 'node:path';
import {test} from 'node:test';

import {Browser, KEYS, scratchFolder} from './browser.mjs';

const CLKIT = process.env.CLKIT ?? resolve('build/sanitized/clkit');
const folder = scratchFolder();
let browser;
let pages = 0;

function clkit(...args) {
    const {status, stdout, stderr} = spawnSync(CLKIT, args, {encoding: 'utf8'});
    assert.equal(status, 0, stdout + stderr);
    return stdout;
}

// The page for a lab's solution, after each [old, new] pair of edits to its kernel.
function pageOf(lab, options, ...edits) {
    const from = join(folder, `${++pages}`);
    let source = readFileSync(`solutions/${lab}/kernel.cl`, 'utf8');
    for (const [old, replacement] of edits) {
        assert.notEqual(source.replace(old, ''), source, `the solution has no ${old}`);
        source = source.replace(old, replacement);
    }
    mkdirSync(from);
    writeFileSync(join(from, 'kernel.cl'), source);
    const file = join(from, 'page.html');
    clkit('trace', lab, '--from', from, '--seed', '1', '--out', file, ...options.split(' '));
    return {file, from, line: text => source.split('\n').findIndex(l => l.includes(text)) + 1};
}

async function open(...args) {
    const page = pageOf(...args);
    await browser.open(page.file);
    return page;
}

const reduction = (...edits) => open('10-reduction', '--kernel reduce_sum --case local8', ...edits);
const cell = (grid, which) =>
    `[aria-label="${grid}"] .cell${typeof which === 'number' ? `[data-cell="${which}"]` : which}`;
const cells = async (grid, which) =>
    (await browser.attributes(cell(grid, which), 'data-cell')).map(Number);
const values = async grid => (await browser.texts(cell(grid, ' > span'))).map(Number);
const focused = () =>
    browser.run(() => document.activeElement.ariaLabel ?? document.activeElement.id);
const sum = numbers => numbers.reduce((a, b) => a + b);

// What a reader who sees no colour has to go by.
const glyphs = (grid, which) => browser.run(s => [...new Set([...document.querySelectorAll(s)].map(
                                                e => getComputedStyle(e, '::before').content))],
                                            cell(grid, which));

const TESTS = {
    async 'the keyboard alone picks work-items and cells'() {
        const page = await reduction();
        assert.match(await browser.text('#diagnoses'), /nothing wrong/);
        await browser.press(KEYS.tab, KEYS.tab, KEYS.tab, KEYS.tab);
        assert.equal(await focused(), 'work-item 0');
        await browser.press(KEYS.down, KEYS.right, KEYS.right, KEYS.left);
        assert.equal(await focused(), 'work-item 17');
        assert.notEqual(
            await browser.run(() => getComputedStyle(document.activeElement).outlineStyle), 'none');
        assert.deepEqual(await cells('in', '[data-touch="R"]'), [17]);
        assert.deepEqual(await cells('Work-items', '[tabindex="0"]'), [17]);
        await browser.press([KEYS.control, KEYS.end], KEYS.right);
        assert.equal(await focused(), 'work-item 31');

        await browser.press(KEYS.tab, KEYS.tab, KEYS.end);
        assert.match(await focused(), /^partial\[3\]/);
        assert.match(await browser.text('#buffers-detail'),
                     new RegExp(`24 3 writes ${page.line('partial[get_group_id(0)] =')}$`));
        assert.deepEqual(await cells('Work-items', '[data-touch="W"]'), [24]);
    },

    async 'stepping shows a reduction halve its live cells'() {
        await reduction();
        const inputs = (await values('in')).slice(8, 16);
        await browser.run(() => document.getElementById('local-group').focus());
        await browser.press(KEYS.down);
        assert.deepEqual(await values('scratch'), inputs);
        await browser.press(KEYS.tab, KEYS.right);
        assert.deepEqual(await cells('scratch', '.changed'), [0, 1, 2, 3]);
        assert.equal((await values('scratch'))[1], inputs[1] + inputs[5]);
        await browser.press(KEYS.tab, KEYS.tab, KEYS.enter);
        assert.deepEqual(await cells('scratch', '.changed'), [0, 1]);
        await browser.press(KEYS.space, KEYS.space, KEYS.space);
        assert.match(await browser.text('#local-caption'), /^Step 5 of 5: at the end/);
        assert.equal((await values('scratch'))[0], sum(inputs));
    },

    async 'a race opens at the cell and step where it happened'() {
        await reduction([/(stride\];\n) *barrier.*/, '$1']);
        assert.match(await browser.text('#diagnoses h2'), /race-in-group/);
        assert.match(await browser.text('#local-caption'), /^Step 2 of 2/);
        assert.deepEqual(await cells('scratch', '.raced'), [1, 2, 3]);
        assert.match((await glyphs('scratch', '.raced'))[0], /×/);
        assert.match(await browser.text('#local-detail'), /Race: .* work-item 2 .* work-item 0 /);
    },

    async 'wrong, unwritten and stray cells each have a glyph'() {
        await reduction(['i < n ? in[i] : 0', 'in[i] + (i == 9)'],
                        ['if (lid == 0)', 'if (lid == 0 && i != 16)']);
        assert.deepEqual(await cells('in', '.stray'), [29, 30, 31]);
        assert.deepEqual(await cells('partial', '.unset'), [2]);
        assert.deepEqual(await cells('partial', '.wrong'), [1, 3]);
        assert.deepEqual(
            [
                await glyphs('in', '.stray'), await glyphs('partial', '.unset'),
                await glyphs('partial', '.wrong')
            ],
            [['"!"'], ['"?"'], ['"≠"']]);
        const expected = sum((await values('in')).slice(8, 16));
        assert.equal(await browser.text(cell('partial', 1)), `${expected + 1} (${expected})`);
    },

    async 'a divergent barrier says how many arrived, and what they left unset'() {
        await reduction(['scratch[lid] = i < n', 'if (i >= n) return; scratch[lid] = i < n']);
        assert.match(await browser.text('#local-caption'), /Only 5 of 8 work-items reach it/);
        assert.deepEqual(await cells('scratch', '.unset'), [5, 6, 7]);
    },

    async 'a hang shows what came before it'() {
        await reduction(['if (lid == 0)', 'while (i == 16) {} if (lid == 0)']);
        assert.match(await browser.text('#notices'), /did not finish/);
        assert.match(await browser.text('#diagnoses'), /kernel-hang/);
        assert.deepEqual(await cells('partial', '.unset'), [2, 3]);
        await browser.run(() => document.getElementById('local-group').focus());
        await browser.press(KEYS.end, KEYS.tab, KEYS.end);
        assert.match(await browser.text('#local-caption'), /where the kernel was stopped/);
    },

    async 'a launch with too many accesses is cut, and says so'() {
        await reduction(
            ['if (lid == 0)', 'for (int k = 0; k < 3500; k++) (void)in[k % n]; if (lid == 0)']);
        assert.match(await browser.text('#notices'), /cut to its first 100,000 accesses/);
        assert.deepEqual(await cells('partial', '.unset'), []);
    },

    async 'sectors and banks agree with clkit count'() {
        const page = pageOf('09-transpose', '--case 64x32-tile32', ['[TILE + 1]', '[TILE]']);
        await browser.open(page.file);
        assert.equal((await browser.texts('[aria-label="out"] [role="row"]')).length, 64);
        assert.match(await browser.text('#source .chosen'), /tile\[lx\]\[ly\].* 2,048 bank passes/);
        assert.match(await browser.text('#warp-caption'), /32 bank passes.* would take 1\./);
        assert.equal((await browser.texts('.banks tbody td:nth-child(2).used')).length, 32);
        await browser.run(() => document.getElementById('warp-access').focus());
        await browser.press(KEYS.down);
        assert.match(await browser.text('#warp-caption'), /4 sectors\. That is the least/);
        assert.equal((await browser.texts('.sectors tr')).length, 4);
        const counts =
            clkit('count', '09', '--from', page.from, '--case', '64x32-tile32', '--format', 'json');
        const passes = Number(/"local-passes": *(\d+)/.exec(counts)[1]).toLocaleString('en');
        assert.match(await browser.text('#totals'), new RegExp(` ${passes} bank passes`));
    },

    async 'a narrow window needs no sideways scrolling, in light or dark'() {
        const page = pageOf('09-transpose', '--case 19x5');
        const inks = new Set();
        for (const scheme of ['light', 'dark']) {
            await browser.open(page.file, {width: 400, scheme});
            assert.ok(await browser.run(() => document.documentElement.scrollWidth <= 400));
            inks.add(await browser.run(() => getComputedStyle(document.body).color));
        }
        assert.equal(inks.size, 2);
    },

    async 'source and names stay text, and the policy stops any other script'() {
        const hostile = '</script><img src=x onerror="document.title=1"><!--<script>&amp;';
        await reduction(['i < n ? in[i] : 0;', `in[i]; // ${hostile}`],
                        [/\bscratch\b/g, () => 'größe$']);
        assert.ok((await browser.text('#source')).includes(hostile));
        assert.ok((await browser.text('#diagnoses pre')).includes(hostile));
        assert.match(await browser.text('#local-grids h3'), /^größe\$/);
        assert.deepEqual(await browser.texts('img'), []);
        assert.deepEqual(await browser.consoleMessages(), []);
        await browser.run(() => document.body.append(Object.assign(
                              document.createElement('script'), {text: 'document.title = "ran"'})));
        assert.equal(await browser.run(() => document.title), 'reduce_sum: kernel trace');
        assert.match((await browser.consoleMessages()).join(), /Content Security Policy/);
    },
};

test('clkit trace', async t => {
    browser = await Browser.start();
    try {
        for (const [name, body] of Object.entries(TESTS))
            await t.test(name, async () => {
                await body();
                assert.deepEqual(await browser.consoleMessages(), []);
            });
    } finally {
        await browser.stop();
        rmSync(folder, {recursive: true});
    }
});
