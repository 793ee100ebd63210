// A lab's mistake on a slide: its wrong lines, and what the grader says about it.
import {copyFileSync, existsSync, mkdtempSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {basename, join, resolve} from 'node:path';

import {cached, Fault, filesIn, readText, run} from './base.mjs';

const MOST_LINES = 6;
const MOST_SAMPLES = 2;
const WIDTH = 83;

/**
 * A diagnosis of docs/results.md.
 * @typedef {{id: string, message: string, why?: string, try?: string, file?: string,
 *            line?: number, column?: number, source?: string, case_text?: string,
 *            follows_from?: string,
 *            samples?: {element: string, expected: string, actual: string}[]}} Diagnosis
 * @typedef {{name: string, diagnoses?: Diagnosis[]}} Check
 */

/** @param {string} name LAB/PATCH */
function locate(name) {
    const [lab, patchName] = name.split('/');
    const patch = `solutions/${lab}/mistakes/${patchName}.patch`;
    if (!existsSync(patch))
        throw new Fault(`there is no mistake ${name}, since there is no file ${patch}`);
    return {lab, patch};
}

/**
 * Calls `use` on a folder that holds the solution with the mistake made.
 * @template T
 * @param {string} name
 * @param {(folder: string) => T | Promise<T>} use
 */
async function withMistake(name, use) {
    const {lab, patch} = locate(name);
    const folder = mkdtempSync(join(tmpdir(), 'clkit-slide-'));
    try {
        for (const file of filesIn(`solutions/${lab}`))
            copyFileSync(file, join(folder, basename(file)));
        const {ok, stdout} = await run(['patch', '-sfp1', '-i', resolve(patch)], {cwd: folder});
        if (!ok)
            throw new Fault(`${patch} does not apply: ${stdout}`);
        return await use(folder);
    } finally {
        rmSync(folder, {recursive: true});
    }
}

/** @param {string[]} lines */
export function unindent(lines) {
    const margin = Math.min(...lines.filter(line => line.trim()).map(line => line.search(/\S/)));
    return lines.map(line => line.slice(margin));
}

/**
 * A line that is too long for a slide goes on below.
 * @param {string} number
 * @param {string} line
 */
function numbered(number, line) {
    const label = `${number} | ${' '.repeat(Math.max(line.search(/\S/), 0))}`;
    return line.trim() ? paragraph(label, line) : [label.trimEnd()];
}

/**
 * The lines, under the numbers that the feedback gives them.
 * @param {string} name
 * @param {string} file
 * @param {string} range FIRST-LAST, or one number
 */
export async function wrongLines(name, file, range) {
    const ends = range.split('-').map(Number);
    const [first, last] = [ends[0], ends[ends.length - 1]];
    if (!/^[1-9]\d*(-\d+)?$/.test(range) || last < first || last - first >= MOST_LINES)
        throw new Fault(`"${range}" is not a range of at most ${MOST_LINES} lines, such as 19-24`);
    const lines = await withMistake(name, folder => {
        if (!existsSync(join(folder, file)))
            throw new Fault(`the solution of ${name} has no file ${file}`);
        return readText(join(folder, file)).trimEnd().split('\n');
    });
    if (last > lines.length)
        throw new Fault(`${file} has only ${lines.length} lines`);
    return unindent(lines.slice(first - 1, last))
        .flatMap((line, i) => numbered(String(first + i).padStart(String(last).length), line))
        .filter(line => !/\/\/ SOLUTION (BEGIN|END)/.test(line))
        .join('\n');
}

/**
 * @param {string} label
 * @param {string | undefined} text
 */
function paragraph(label, text) {
    const lines =
        text?.match(new RegExp(`\\S(.{0,${WIDTH - label.length - 1}}|\\S*)(?= |$)`, 'gm'));
    return (lines ?? []).map((line, i) => (i ? ' '.repeat(label.length) : label) + line);
}

/**
 * The grader's words, wrapped for a slide and without the commands that replay the case.
 * @param {string} check
 * @param {Diagnosis} d
 */
function describe(check, d) {
    const column = d.column ? `:${d.column}` : '';
    const place = d.file && d.line ? `${d.file}:${d.line}${column}: ` : '';
    const samples = (d.samples ?? []).slice(0, MOST_SAMPLES);
    return [
        `FAIL  ${check}`,
        place + d.id,
        ...paragraph('', d.message),
        ...paragraph(`   ${d.line} | `, d.source),
        ...samples.map(s => `   ${s.element}: expected ${s.expected}, actual ${s.actual}`),
        ...paragraph('Case: ', d.case_text),
        ...paragraph('Why:  ', d.why),
        ...paragraph('Try:  ', d.try),
    ].join('\n');
}

/**
 * @param {string} name
 * @param {string} [onlyCase]
 */
function grade(name, onlyCase) {
    const {lab, patch} = locate(name);
    const folders = [`solutions/${lab}`, `labs/${lab}`, 'common', 'harness', 'build/probes'];
    const inputs = [patch, 'build/clkit', ...folders.flatMap(filesIn)];
    const options = ['--seed', '1', '--format', 'json', ...(onlyCase ? ['--case', onlyCase] : [])];
    return cached(
        options.join(' '), inputs,
        () => withMistake(name, async folder => {
            const {stdout, stderr} =
                await run(['build/clkit', 'check', lab, '--from', folder, ...options]);
            const record = stdout ? JSON.parse(stdout) : {status: 'error'};
            if (record.status === 'error' || record.stalled || (record.incomplete && !onlyCase))
                throw new Fault(
                    `the grader could not judge ${name}: ${stdout ? 'run clkit doctor' : stderr}`);
            return stdout;
        }));
}

/**
 * The first diagnosis that does not follow from another.
 * @param {string} name
 * @param {string[]} options a case's name, and "unquoted" to leave out the line of source
 */
export async function feedback(name, ...options) {
    const onlyCase = options.find(option => option !== 'unquoted');
    /** @type {Check[]} */
    const checks = JSON.parse(await grade(name, onlyCase)).checks;
    for (const check of checks) {
        const cause = check.diagnoses?.find(diagnosis => !diagnosis.follows_from);
        if (cause)
            return describe(check.name,
                            options.includes('unquoted') ? {...cause, source: undefined} : cause);
    }
    throw new Fault(`the grader has no diagnosis for ${name}${onlyCase ? ` on ${onlyCase}` : ''}`);
}
