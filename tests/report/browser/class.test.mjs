// The class's page and the students' feedback, made from records that this test writes.
import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import {mkdirSync, rmSync, writeFileSync} from 'node:fs';
import {join, resolve} from 'node:path';
import {test} from 'node:test';

import {Browser, KEYS, scratchFolder} from './browser.mjs';

const CLKIT = process.env.CLKIT ?? resolve('build/sanitized/clkit');
const folder = scratchFolder();
const INDEX = join(folder, 'index.html');
const MARKUP = '</pre></table></script><img src=x onerror="document.title=1">&amp;';
const ODD_IDS =
    ['<img src=x>', 'a "b" \'c\'', 'a#b?c=d', '100%25', 'a\\b', 'javascript:1', '名前 שם'];
let browser;

const cause = (id, more) => ({id, message: `It has ${id}.`, why: `Why ${id}.`, ...more});

function writeRecord(lab, student, score, diagnoses = [], more = {}) {
    const status = score === 100 ? 'pass' : 'fail';
    const checks = [{name: 'outputs', status, score, max_score: 100, diagnoses}];
    const place = join(folder, 'students', student.replaceAll('%', '%25'));
    mkdirSync(place, {recursive: true});
    writeFileSync(
        join(place, `${lab}.json`),
        JSON.stringify({format: 1, lab, student, seed: 1, checks, warnings: [], ...more}));
}

function writeClass() {
    writeFileSync(join(folder, 'clkit.json'), '{"format": 1}');
    const samples = [{element: 'y[3]', expected: '10', actual: '7'}];
    const symptom = id => cause(id, {follows_from: 'race', samples});
    writeRecord('plain', 's2', 100, [], {submitted: '2026-03-02T09:00:00-08:00'});
    writeRecord('plain', 's10', 9,
                [symptom('first'), symptom('second'), cause('race'), cause('race')]);
    writeRecord('plain', 's1', 80, [cause('leak'), cause('race')],
                {submitted: '2026-03-02T12:00:00Z'});
    writeRecord('plain', 's3', 100, [], {review: 'Two kernels.'});
    writeRecord('plain', 's4', 0, [], {incomplete: 'No simulator.'});
    const long = MARKUP + 'x'.repeat(200);
    const odd = cause('odd', {message: MARKUP, file: MARKUP, line: 3, source: long, log: long});
    for (const id of ODD_IDS)
        writeRecord('odd', id, 0, [odd], {name: MARKUP, notes: [MARKUP]});
    // Grading one empty submission writes the reports of every record.
    mkdirSync(join(folder, 'class/empty'), {recursive: true});
    const {status, stdout, stderr} =
        spawnSync(CLKIT, ['grade', join(folder, 'class'), '--lab', '01', '--out', folder],
                  {encoding: 'utf8'});
    assert.equal(status, 0, stdout + stderr);
}

const order = () => browser.text('#lab-plain .students tbody th');
const sorted = () => browser.attributes('#lab-plain [aria-sort]', 'aria-sort');
const count = selector => browser.run(s => document.querySelectorAll(s).length, selector);

const TESTS = {
    async 'the summary counts grades, and says who has none'() {
        await browser.open(INDEX);
        assert.deepEqual(await browser.texts('nav a'), ['01-device-query', 'odd', 'plain']);
        assert.equal(await browser.text('#lab-plain .figures'),
                     '5 handed in 3 graded 80.0% median 63.0% mean');
        assert.equal(await browser.text('#lab-plain .histogram b'), '1 0 0 0 0 0 0 0 1 0 1');
        assert.equal(await browser.text('#lab-plain .checks'), 'outputs 1 of 3 33%');
        assert.deepEqual(await browser.texts('#lab-plain .cause'),
                         ['race 2 students Why race.', 'leak 1 student Why leak.']);
        assert.deepEqual(await browser.texts('#lab-plain .ungraded li'),
                         ['review s3: Two kernels.', 'incomplete s4: No simulator.']);
    },

    async 'keys sort the table, numbers as numbers and blanks last'() {
        await browser.open(INDEX);
        await browser.run(() => document.querySelector('#lab-plain .scroll').focus());
        await browser.press(KEYS.tab, KEYS.enter);
        assert.equal(await order(), 's1 s2 s3 s4 s10');
        await browser.press(KEYS.tab, KEYS.tab, KEYS.space);
        assert.equal(await order(), 's10 s1 s2 s3 s4');
        assert.deepEqual(await sorted(), ['ascending']);
        await browser.press(KEYS.enter);
        assert.equal(await order(), 's2 s1 s10 s3 s4');
        assert.deepEqual(await sorted(), ['descending']);
        await browser.click('#lab-plain [data-kind="time"] button');
        assert.equal(await order(), 's1 s2 s10 s3 s4');
    },

    async 'the order is still there after a student\'s page, and after a reload'() {
        await browser.open(join(folder, 'students/s1/plain.html'));
        await browser.open(INDEX);
        await browser.click('#lab-plain [data-kind="number"] button');
        await browser.click('#lab-plain [data-kind="number"] button');
        await browser.click('#lab-plain .students tbody a');
        assert.equal(await browser.run(() => document.title), 's2: feedback on plain');
        for (const step of ['/back', '/refresh']) {
            await browser.send(step, {});
            assert.equal(await order(), 's2 s1 s10 s3 s4');
            assert.deepEqual(await sorted(), ['descending']);
        }
    },

    async 'odd names stay text, and their links lead to their own pages'() {
        await browser.open(INDEX);
        assert.equal(await count('img'), 0);
        const links = await browser.run(
            () => [...document.querySelectorAll('#lab-odd a')].map(a => [a.textContent, a.href]));
        assert.deepEqual(links.map(([id]) => id).sort(), [...ODD_IDS].sort());
        for (const [id, url] of links) {
            await browser.send('/url', {url});
            assert.equal(await browser.text('#student'), `For ${MARKUP} (${id})`);
            assert.equal(await browser.text('.cause p'), MARKUP);
            assert.equal(await count('img, script, a, [src], [href]'), 0);
        }
    },

    async 'consequences are folded under their cause, and a key unfolds one'() {
        await browser.open(join(folder, 'students/s10/plain.html'));
        assert.match(await browser.text('main'), /Fail.*It has race.*It has first.*y\[3\] 10 7/);
        assert.doesNotMatch(await browser.text('main'), /It has second/);
        await browser.press(KEYS.tab, KEYS.tab, KEYS.enter);
        assert.match(await browser.text('main'), /It has second/);
    },

    async 'the pages fit 400 px, light and dark'() {
        for (const file of [INDEX, join(folder, 'students', ODD_IDS[0], 'odd.html')]) {
            const backgrounds = new Set();
            for (const scheme of ['light', 'dark']) {
                await browser.open(file, {width: 400, scheme});
                assert.ok(await browser.run(() => document.documentElement.scrollWidth <= 400));
                backgrounds.add(
                    await browser.run(() => getComputedStyle(document.body).background));
            }
            assert.equal(backgrounds.size, 2);
        }
    },

    async 'the policy stops a script that is not the page\'s own'() {
        await browser.open(INDEX);
        await browser.run(() => document.body.append(Object.assign(document.createElement('script'),
                                                                   {text: 'document.title = 1'})));
        assert.equal(await browser.run(() => document.title), 'Class results');
        assert.match((await browser.consoleMessages()).join(), /Content.Security.Policy/);
    },
};

test('the pages of a class', async t => {
    writeClass();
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
