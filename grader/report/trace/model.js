// The trace as the grader embeds it (docs/probes.md), and the questions that the views ask of it.
'use strict';

/**
 * @typedef {{name: string, local: boolean, type: string, bytes: number, shape: number[],
 *     role?: string, before?: string, after?: string, expected?: string, states?: string,
 *     unset: number[][], image: boolean}} RawArray
 * @typedef {{group: number, line: number, arrived: number, memory: string[],
 *     raced: number[][][]}} Step
 * @typedef {{id: string, message: string, line?: number, source?: string, other_line?: number,
 *     other_source?: string, why?: string, try?: string, follows_from?: string,
 *     place?: string, samples?: object[]}} Diagnosis
 * @typedef {Record<string, number>} Counts
 * @typedef {[number, number, number, number, number, number, number, ...number[][]]} RawRequest
 * @typedef {[number, number, number, number, number, number, number, number, number, string,
 *     number]} RawAccess
 * @typedef {number | string | null} Value of a variable; null is unset
 * @typedef {{function: string, parent: number, depth: number, call: number}} Scope
 * @typedef {{name: string, type: string, scope: number, line: number, parts: string[],
 *     more: number}} Variable
 * @typedef {{id: string, line: number, move: number, item: number}} Fault
 * @typedef {{lab?: string, kernel: string, case?: string, seed: number, launch: string,
 *     source: string, diagnoses: Diagnosis[], finished: boolean, most_cells: number,
 *     warp: number, banks: number, totals: Counts, lines: Record<string, Counts>,
 *     dimensions: number, global: number[], local: number[], cut: boolean, arrays: RawArray[],
 *     accesses: RawAccess[], races: number[][], requests: RawRequest[],
 *     steps: Step[], request_moves: number[], scopes: Scope[], variables: Variable[],
 *     moves: [number, number, number, number, string, number][], feeds: number[][],
 *     changes: [number, number, number, string, ...Value[]][], faults: Fault[], groups: number[],
 *     cut_groups: number[]}} Trace
 *
 * @typedef {RawArray & {size: number, count: number, drawn: number,
 *     touches: Map<number, Access[]>, races: Map<number, Race[]>}} Buffer
 * @typedef {{array: Buffer, offset: number, size: number, kind: number, group: number,
 *     item: number, line: number, step: number, cells: number[], number: number, time: number,
 *     value: string, state: number}} Access
 * @typedef {{group: number, item: number, line: number}} Visit
 * @typedef {{step: number, first: Visit, second: Visit}} Race
 */

/** @type {Trace} */
const trace = JSON.parse(document.getElementById('trace')?.textContent ?? '');

const READ = 0;
const ATOMIC = 2;
const VERBS = ['reads', 'writes', 'updates'];
const NOUNS = ['a load', 'a store', 'an atomic operation'];
const LETTERS = ['R', 'W', 'U'];
const WHOLE_GROUP = -1;

// The states of a value. A spoilt one comes from a race.
const [FINE, UNSET, SPOILT, STRAY] = [0, 1, 2, 3];

/** @type {Record<string, [number, (view: DataView) => number | bigint]>} */
const TYPES = {
    char: [1, view => view.getInt8(0)],
    uchar: [1, view => view.getUint8(0)],
    short: [2, view => view.getInt16(0, true)],
    ushort: [2, view => view.getUint16(0, true)],
    int: [4, view => view.getInt32(0, true)],
    uint: [4, view => view.getUint32(0, true)],
    long: [8, view => view.getBigInt64(0, true)],
    ulong: [8, view => view.getBigUint64(0, true)],
    float: [4, view => view.getFloat32(0, true)],
    double: [8, view => view.getFloat64(0, true)],
};

/** @type {(sizes: number[]) => number} */
const product = sizes => sizes.reduce((a, b) => a * b, 1);

/** @type {(count: number) => number[]} */
const upTo = count => Array.from({length: count}, (_, i) => i);

/** @type {(count: number, one: string, many?: string) => string} */
const counted = (count, one, many = one + 's') =>
    `${count.toLocaleString('en')} ${count === 1 ? one : many}`;

/** @type {<K, V>(map: Map<K, V[]>, key: K, value: V) => void} */
const addTo = (map, key, value) => void (map.get(key)?.push(value) ?? map.set(key, [value]));

/** @type {<K, V>(values: V[], keyOf: (value: V) => K) => Map<K, V[]>} */
const groupBy = (values, keyOf) => {
    const groups = new Map();
    values.forEach(value => addTo(groups, keyOf(value), value));
    return groups;
};

const groupSize = product(trace.local);
const groupCounts = trace.global.map((size, i) => Math.ceil(size / trace.local[i]));

/** @type {Buffer[]} */
const arrays = trace.arrays.map(raw => {
    const size = TYPES[raw.type][0];
    const count = Math.floor(raw.bytes / size);
    const drawn = Math.min(count, trace.most_cells);
    return {...raw, size, count, drawn, touches: new Map(), races: new Map()};
});

/** @type {Access[]} */
const accesses = trace.accesses.map((row, number) => {
    const [at, offset, size, kind, group, item, line, step, move, value, state] = row;
    const time = move < 0 ? Infinity : move;
    const array = arrays[at];
    const first = Math.floor(offset / array.size);
    const cells = upTo(Math.ceil((offset + size) / array.size) - first).map(i => first + i);
    const access =
        {array, offset, size, kind, group, item, line, step, cells, number, time, value, state};
    cells.forEach(cell => addTo(array.touches, cell, access));
    return access;
});

for (const [at, offset, step, ...visits] of trace.races) {
    const [first, second] =
        [0, 3].map(i => ({group: visits[i], item: visits[i + 1], line: visits[i + 2]}));
    addTo(arrays[at].races, Math.floor(offset / arrays[at].size), {step, first, second});
}

/**
 * Dimension 0 runs fastest.
 * @type {(index: number, sizes: number[]) => number[]}
 */
const coordinates = (index, sizes) =>
    sizes.map((size, i) => Math.floor(index / product(sizes.slice(0, i))) % size);

/** @type {(at: number[], sizes: number[]) => number} */
const flatten = (at, sizes) => at[0] + sizes[0] * (at[1] + sizes[1] * at[2]);

/** @type {(at: number[]) => string} */
const idText = at =>
    trace.dimensions === 1 ? `${at[0]}` : `(${at.slice(0, trace.dimensions).join(', ')})`;

/** @type {(group: number) => string} */
const groupName = group => idText(coordinates(group, groupCounts));

/**
 * A work-item's place in the whole launch.
 * @param {{group: number, item: number}} visit
 */
function globalIndex({group, item}) {
    const inner = coordinates(item, trace.local);
    const at = coordinates(group, groupCounts).map((g, i) => g * trace.local[i] + inner[i]);
    return flatten(at, trace.global);
}

/** @param {number} index a work-item's place in the whole launch */
function workItem(index) {
    const at = coordinates(index, trace.global);
    return {
        group: flatten(at.map((x, i) => Math.floor(x / trace.local[i])), groupCounts),
        item: flatten(at.map((x, i) => x % trace.local[i]), trace.local)
    };
}

/** @param {{group: number, item: number}} visit */
function itemName(visit) {
    return visit.item === WHOLE_GROUP ? `group ${groupName(visit.group)}'s copy`
                                      : idText(coordinates(globalIndex(visit), trace.global));
}

/** @type {(array: Buffer, cell: number) => boolean} */
const isStray = (array, cell) => cell < 0 || cell >= array.count;

/** @type {(array: Buffer, cell: number) => boolean} */
const isWrong = (array, cell) => ['w', 'x'].includes(array.states?.[cell] ?? '');

/** @type {(array: Buffer, ranges: number[][] | undefined, cell: number) => boolean} */
const isWithin = (array, ranges, cell) =>
    (ranges ??
     []).some(([offset,
                bytes]) => offset < (cell + 1) * array.size && cell * array.size < offset + bytes);

/**
 * The cells in a row, or 0 for an array of one dimension.
 * @type {(array: Buffer) => number}
 */
const rowWidth = ({image, shape}) => shape.length < 2 ? 0 : product(shape.slice(image ? 1 : -1));

/** @type {(array: Buffer, cell: number) => string} */
const pixelName = (array, cell) => {
    const [, x, y] = coordinates(cell, [channelsOf(array), array.shape[1], array.shape[0]]);
    return `${array.name}(${x}, ${y})`;
};

/** @type {(array: Buffer, cell: number) => string} */
const cellName = (array, cell) => {
    if (array.image && !isStray(array, cell))
        return pixelName(array, cell) +
               (channelsOf(array) > 1 ? `.${'xyzw'[cell % channelsOf(array)]}` : '');
    if (array.shape.length < 2 || isStray(array, cell))
        return `${array.name}[${cell}]`;
    const at = coordinates(cell, [...array.shape].reverse()).reverse();
    return `${array.name}[${at.join('][')}]`;
};

/** @type {(array: Buffer, hex: string | undefined, cell: number) => string} */
const bytesAt = (array, hex, cell) =>
    cell < 0 ? '' : (hex ?? '').slice(2 * array.size * cell, 2 * array.size * (cell + 1));

/** @type {(array: Buffer, hex: string) => number | bigint} */
const decode = (array, hex) => {
    for (let i = 0; i < array.size; i++)
        cellBytes.setUint8(i, parseInt(hex.slice(2 * i, 2 * i + 2), 16));
    return TYPES[array.type][1](cellBytes);
};
const cellBytes = new DataView(new ArrayBuffer(8));

/**
 * A cell's value in full, or nothing where it is not known.
 * @type {(array: Buffer, hex: string | undefined, cell: number) => string}
 */
const valueAt = (array, hex, cell) => {
    const bytes = bytesAt(array, hex, cell);
    if (bytes.length < 2 * array.size)
        return '';
    const value = decode(array, bytes);
    if (array.type !== 'float')
        return String(value);
    const roundings = upTo(9).map(digits => Number(Number(value).toPrecision(digits + 1)));
    return String(roundings.find(rounded => Math.fround(rounded) === value) ?? value);
};

/**
 * A value that fits in a cell. Whole numbers are never rounded.
 * @type {(value: string) => string}
 */
const brief = value => value.length <= 6 || /^-?\d+$/.test(value) || isNaN(Number(value))
                           ? value
                           : String(Number(Number(value).toPrecision(3)));
