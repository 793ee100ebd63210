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

const focus = selector => browser.run(s => document.querySelector(s).focus(), selector);
const isShown = selector =>
    browser.run(s => document.querySelector(s).getClientRects().length > 0, selector);
const isInView = selector => browser.run(s => {
    const {top, bottom} = document.querySelector(s).getBoundingClientRect();
    return top < innerHeight && bottom > 0;
}, selector);
const background = selector =>
    browser.run(s => getComputedStyle(document.querySelector(s)).backgroundColor, selector);

const variable = (name, which = '') => browser.text(`[data-variable="${name}"] td${which}`);
const currentLine = async () => Number(await browser.attributes('#listing .current', 'data-line'));
const activeLanes = async () => (await browser.text('#variables .states td')).replaceAll(' ', '');
const memory = (array, which) => browser.text(cell(`${array} at this step`, which));

// The two ways to drive the debugger.
const MOUSE = {
    command: name => browser.click(`#debug-${name}`),
    runTo: line => browser.click(`#listing [data-line="${line}"] button`),
    choose: (name, value) => browser.click(`#debug-${name} option[value="${value}"]`),
    activate: selector => browser.click(selector),
};
const KEYBOARD = {
    command: name => browser.press(
        {start: 's', next: KEYS.right, back: KEYS.left, over: 'o', barrier: 'b', fault: 'f'}[name]),
    async runTo(line) {
        const lines = (await browser.texts('#listing button')).map(Number);
        const down = lines.indexOf(line) - lines.indexOf(await currentLine());
        await focus('#listing [tabindex="0"]');
        await browser.press(...Array(Math.abs(down)).fill(down > 0 ? KEYS.down : KEYS.up),
                            KEYS.enter);
    },
    async choose(name, value) {
        await focus(`#debug-${name}`);
        await browser.press(KEYS.home, ...Array(value).fill(KEYS.down));
    },
    async activate(selector) {
        await focus(selector);
        await browser.press(KEYS.enter);
    },
};

let stepsPage;

// Every value here is worked out by hand from steps.cl.
async function stepThrough({command, runTo, choose, activate}) {
    stepsPage ??= pageOf('10-reduction', '--kernel reduce_sum --case local8',
                         [/[^]*/, readFileSync('tests/report/browser/steps.cl', 'utf8')]);
    const {file, line} = stepsPage;
    await browser.open(file);
    await command('start');
    assert.equal(await variable('n'), '29 29 29 29 29 29 29 29');
    assert.equal(await variable('side'), '');

    await runTo(line('side = id + 100'));
    assert.equal(await activeLanes(), '●○○●○○●○');
    assert.equal(await variable('id', '.idle'), '1 2 4 5 7');
    assert.equal(await variable('side', '.changed'), '100 103 106');
    await runTo(line('side = -id'));
    assert.equal(await variable('side', '.changed'), '-1 -2 -4 -5 -7');

    await runTo(line('total += k'));
    assert.equal(await variable('side'), '100 -1 -2 103 -4 -5 106 -7');
    assert.equal(await variable('total'), '0 1 1 1 0 1 1 1');
    await command('next');
    await command('next');
    assert.equal(await variable('total'), '0 1 3 3 0 1 3 3');
    await runTo(line('total += k'));
    assert.equal(await activeLanes(), '○○○●○○○●');
    assert.equal(await variable('total'), '0 1 3 6 0 1 3 6');
    await command('back');
    assert.equal(await variable('total'), '0 1 3 3 0 1 3 3');
    assert.equal(await variable('k'), '1 2 3 3 1 2 3 3');

    await runTo(line('int square'));
    assert.equal(await variable('x'), '1 2 3 4 5 6 7 8');
    assert.equal(await variable('square'), '1 4 9 16 25 36 49 64');
    assert.match(await browser.text('#listing .calling'), /int volume = cube/);
    await command('start');
    await runTo(line('int volume'));
    await command('over');
    assert.equal(await variable('volume'), '1 8 27 64 125 216 343 512');
    assert.equal(await variable('square') + await variable('k'), '');

    await runTo(line('p.low = '));
    assert.equal(await variable('p.low'), '0 2 4 6 8 10 12 14');
    assert.equal(await variable('p.half_way'), '? ? ? ? ? ? ? ?');
    await command('next');
    assert.equal(await variable('p.half_way'), '0.5 1.5 2.5 3.5 4.5 5.5 6.5 7.5');
    await command('next');
    assert.equal(await variable('v.x'), '0 1 2 3 4 5 6 7');
    await command('next');
    assert.equal(await variable('v.x'), '30 30 30 30 30 30 30 30');
    assert.equal(await variable('v.y'), '0 3 6 9 12 15 18 21');

    assert.equal(await memory('scratch', ':not(.unset)'), '');
    await command('barrier');
    assert.equal(await currentLine(), line('barrier('));
    assert.equal(await memory('scratch', ''), '101 13 38 188 141 237 482 546');
    assert.equal(await memory('partial', ':not(.unset)'), '');
    await choose('group', 1);
    assert.equal(await variable('id'), '8 9 10 11 12 13 14 15');
    assert.equal(await memory('partial', ':not(.unset)'), '51');

    await activate('#buffers-detail .to-store');
    assert.equal(await currentLine(), line('partial[id / 8]'));
    assert.ok(await isInView('#listing'));
    assert.match(await browser.text('#origin'), /Work-item 0 writes 51 .* Expected/);
    assert.deepEqual(await browser.texts('#feeds td:nth-child(-n + 2)'),
                     ['scratch[1]', '13', 'scratch[2]', '38']);
    await activate('#feeds tr:last-child button');
    assert.match(await browser.text('#origin'), /Work-item 0 reads 38 /);
    await activate('#origin .to-store');
    assert.equal(await currentLine(), line('scratch[id % 8]'));
    assert.match(await browser.text('#origin'), /Work-item 2 writes 38 .* No load/);
    assert.equal(await variable('volume', '.picked'), '27');
    await activate('#origin .back');
    assert.match(await browser.text('#origin'), /Work-item 0 reads 38 /);
}

const TESTS = {
    'the mouse steps through a branch, a loop, a helper, a struct and a vector': () =>
        stepThrough(MOUSE),
    'so does the keyboard': () => stepThrough(KEYBOARD),

    async 'after Back, the menus agree with what is drawn'() {
        await browser.open(stepsPage.file);
        await MOUSE.choose('group', 2);
        await browser.click('#local-group option[value="2"]');
        await browser.leaveAndReturn();
        const [stepped, local] = await browser.run(
            () => ['debug-group', 'local-group'].map(id => document.getElementById(id).value));
        assert.equal(await variable('id', ':first-of-type'), `${8 * stepped}`);
        assert.equal((await values('scratch'))[0], {0: 101, 2: 4977}[local]);
    },

    async 'a race between warps leaves values from a race, and each side leads to the other'() {
        await open('10-reduction', '--kernel reduce_sum --case local128', [/barrier\(.*/, '']);
        assert.match(await browser.text('#debug-caption'), /race-in-group/);
        const first = await currentLine();
        await browser.click('#origin .race button');
        assert.notEqual(await currentLine(), first);
        await KEYBOARD.command('fault');
        assert.equal(await currentLine(), first);
        await browser.click(cell('scratch', 0));
        assert.match(await browser.text('#local-detail'), /value from a race/);
        assert.deepEqual(await cells('scratch', '.unset'), []);
    },

    async 'a wrong index opens at its step, and counts every lane'() {
        const page = await open('10-reduction', '--kernel reduce_sum --case n1',
                                ['i < n ? in[i] : 0', 'in[i]']);
        assert.equal(await currentLine(), page.line('= in[i];'));
        assert.equal((await browser.texts('#variables .access .stray')).length, 31);
        assert.match(await browser.text('#origin'), /in\[1\].* Out of range: in has 1 cell\./);
        assert.match(await browser.text('#warp-caption'), /^32 of 32 lanes: ! 31 are out of range/);

        const colour = await background(cell('in', 5));
        await browser.click(cell('Work-items', 5));
        assert.deepEqual(await cells('in', '[data-touch="R"]'), [5]);
        assert.equal(await background(cell('in', 5)), colour);
    },

    async 'an image is drawn as a picture that follows the step'() {
        const page = await open('14-images', '--kernel grey --case 7x5');
        const drawn = () => browser.run(() => {
            const copy = new OffscreenCanvas(1, 1).getContext('2d');
            copy.drawImage(document.querySelectorAll('#memory canvas')[1], 0, 0);
            return copy.getImageData(0, 0, 1, 1).data[3] > 0;
        });
        assert.equal(await drawn(), false);
        await MOUSE.runTo(page.line('convert_uint_rte'));
        assert.equal(await drawn(), true);
        await browser.click('#variables .access td');
        assert.match(await browser.text('#origin h3'), /^out\(0, 0\)/);
        assert.equal(await browser.text('#feeds td button'), 'in(0, 0)');
    },

    async 'the keyboard alone picks work-items and cells'() {
        const page = await reduction();
        assert.match(await browser.text('#diagnoses'), /nothing wrong/);
        await browser.press(KEYS.tab, KEYS.tab, KEYS.enter, KEYS.tab);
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
        assert.match(await browser.text('#listing .current'), /while \(i == 16\)/);
        assert.deepEqual(await cells('partial', '.unset'), [2, 3]);
        await browser.run(() => document.getElementById('local-group').focus());
        await browser.press(KEYS.end, KEYS.tab, KEYS.end);
        assert.match(await browser.text('#local-caption'),
                     /^Step 4 of 4: .* cut after this barrier/);
    },

    async 'a launch with too many accesses is cut, and says so'() {
        await reduction(
            ['if (lid == 0)', 'for (int k = 0; k < 20000; k++) (void)in[k % n]; if (lid == 0)']);
        assert.match(await browser.text('#notices'), /too large to record, so it is cut/);
        assert.deepEqual(await cells('partial', '.unset'), []);

        await MOUSE.command('end');
        assert.match(await browser.text('#debug-caption'), /The recording is cut here/);

        await browser.click(cell('in', 0));
        const rows = async () => (await browser.texts('#buffers-detail tr')).length;
        const before = await rows();
        await browser.click('#buffers-detail .more');
        assert.ok(await rows() > before);
    },

    async 'sectors and banks agree with clkit count'() {
        const page = pageOf('09-transpose', '--case 64x32-tile32', ['[TILE + 1]', '[TILE]']);
        await browser.open(page.file);
        assert.equal((await browser.texts('[aria-label="out"] [role="row"]')).length, 64);
        await browser.click('#warp-line option');
        assert.match(await browser.text('#warp-caption'), /the least possible/);
        await browser.click('#diagnoses .to-picture');
        assert.ok(await isInView('.banks'));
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

        for (const [grid, panel] of [['in', '#buffers-detail'], ['in at this step', '#origin']]) {
            assert.equal(await isShown(panel), false);
            await browser.run(s => document.querySelector(s).scrollIntoView({block: 'center'}),
                              cell(grid, 1));
            await browser.click(cell(grid, 1));
            assert.ok(await isInView(panel));
            await browser.click(`${panel} .close`);
            assert.equal(await isShown(panel), false);
        }
    },

    async 'source and names stay text, and the policy stops any other script'() {
        const hostile = '</script><img src=x onerror="document.title=1"><!--<script>&amp;';
        await reduction(['i < n ? in[i] : 0;', `in[i]; // ${hostile}`],
                        [/\bscratch\b/g, () => 'größe$']);
        assert.ok((await browser.text('#source')).includes(hostile));
        assert.ok((await browser.text('#listing')).includes(hostile));
        await browser.click('#diagnoses summary');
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
