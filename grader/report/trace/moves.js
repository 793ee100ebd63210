// The launch in time. A move is one warp's run of one line, and its place in `moves` is its time.

/**
 * @typedef {{group: number, number: number, lanes: number[], moves: Move[],
 *     changes: Map<string, Change[]>}} Warp `changes` are by variable and part
 * @typedef {{time: number, warp: Warp, index: number, line: number, scope: number,
 *     lanes: number[], kind: number, settled: number}} Move
 *     `index` counts the warp's own moves. Memory is shown as it is at the time `settled`.
 * @typedef {{time: number, lanes: number[], values: Value[]}} Change
 * @typedef {{hex: string, state: number, store?: Access}} Contents
 */

const TO_BARRIER = 1;
const TO_END = 2;

/** @type {Map<string, number[]>} */
const knownMasks = new Map();

/** @param {string} mask */
function lanesOf(mask) {
    const lanes = knownMasks.get(mask) ??
                  upTo(trace.warp).filter(lane => BigInt(`0x0${mask}`) >> BigInt(lane) & 1n);
    knownMasks.set(mask, lanes);
    return lanes;
}

/** @type {Map<number, Warp[]>} */
const warpsOfGroup = new Map();

/** @type {(group: number, number: number) => Warp} */
const warpAt = (group, number) => {
    const known = warpsOfGroup.get(group)?.find(warp => warp.number === number);
    if (known)
        return known;
    const lanes = upTo(Math.min(trace.warp, groupSize - number * trace.warp));
    const warp = {group, number, lanes, moves: [], changes: new Map()};
    addTo(warpsOfGroup, group, warp);
    return warp;
};

/** @type {Move[]} */
const moves = trace.moves.map(([group, number, line, scope, mask, kind], time) => {
    const warp = warpAt(group, number);
    const index = warp.moves.length;
    const move = {time, warp, index, line, scope, lanes: lanesOf(mask), kind, settled: time};
    warp.moves.push(move);
    return move;
});

for (const [time, variable, part, mask, ...values] of trace.changes)
    addTo(moves[time].warp.changes, `${variable} ${part}`, {time, lanes: lanesOf(mask), values});

/** A warp at a barrier waits for the rest of its group, so it sees what they do until then. */
function settleBarriers() {
    /** @type {Move[]} */
    let waiting = [];
    for (const move of moves) {
        const goesOn =
            waiting.some(({warp, lanes}) => warp.group !== move.warp.group ||
                                            (warp === move.warp && lanes.includes(move.lanes[0])));
        if (goesOn)
            waiting = [];
        if (move.kind === TO_BARRIER)
            waiting.push(move);
        waiting.forEach(earlier => earlier.settled = move.time);
    }
}
settleBarriers();

const accessesOfMove = groupBy(accesses, access => access.time);

/** @type {(warp: Warp, lane: number) => {group: number, item: number}} */
const laneItem = (warp, lane) => ({group: warp.group, item: warp.number * trace.warp + lane});

/** @type {(move: Move) => number} */
const depthOf = move => trace.scopes[move.scope].depth;

/**
 * The lanes that had left the kernel before a move.
 * @type {(move: Move) => Set<number>}
 */
const endedBefore = ({warp, index}) =>
    new Set(warp.moves.slice(0, index).flatMap(({kind, lanes}) => kind === TO_END ? lanes : []));

/**
 * One part of a variable in each lane of a warp, after the move at `time`.
 * @type {(warp: Warp, variable: number, part: number, time: number) => Value[]}
 */
const valuesAfter = (warp, variable, part, time) => {
    /** @type {Value[]} */
    const held = warp.lanes.map(() => null);
    for (const change of warp.changes.get(`${variable} ${part}`) ?? []) {
        if (change.time > time)
            break;
        change.lanes.forEach((lane, i) => held[lane] =
                                 change.values[change.values.length > 1 ? i : 0]);
    }
    return held;
};

const variablesOfScope = groupBy(upTo(trace.variables.length), i => trace.variables[i].scope);

/**
 * The calls that are under way at a move, the innermost first, each with its variables in view.
 * @param {Move} move
 */
function framesAt(move) {
    /** @type {{name: string, line: number, variables: number[]}[]} */
    const frames = [];
    /** @type {(variable: number) => boolean} a statement may span lines, and run them in any order */
    const isSetHere = variable =>
        move.warp.changes.get(`${variable} 0`)?.some(({time}) => time === move.time) ?? false;
    let line = move.line;
    for (let at = move.scope; at >= 0; at = trace.scopes[at].parent) {
        const scope = trace.scopes[at];
        const frame =
            frames[depthOf(move) - scope.depth] ??= {name: scope.function, line, variables: []};
        const inner = frame.variables.map(i => trace.variables[i].name);
        frame.variables.unshift(
            ...(variablesOfScope.get(at) ?? [])
                .filter(i => !inner.includes(trace.variables[i].name) &&
                             (trace.variables[i].line <= line || isSetHere(i))));
        if (trace.scopes[scope.parent]?.depth < scope.depth)
            line = scope.call;
    }
    return frames;
}

/**
 * The accesses to a cell that a group can be affected by.
 * @type {(array: Buffer, cell: number, group: number) => Access[]}
 */
const touchesSeenBy = (array, cell, group) =>
    (array.touches.get(cell) ?? []).filter(access => !array.local || access.group === group);

/**
 * A cell as a group sees it after the move at `time`.
 * @type {(array: Buffer, cell: number, group: number, time: number) => Contents}
 */
const contentsAfter = (array, cell, group, time) => {
    const start = cell * array.size;
    /** @type {Contents} */
    const held = {
        hex: bytesAt(array, array.before, cell),
        state: array.local || isWithin(array, array.unset, cell) ? UNSET : FINE
    };
    for (const access of touchesSeenBy(array, cell, group)) {
        if (access.time > time)
            break;
        // A load counts too, since a cut recording may lack the store before it.
        const from = Math.max(start, access.offset);
        const to = Math.min(start + array.size, access.offset + access.size);
        const bytes = access.value.slice(2 * (from - access.offset), 2 * (to - access.offset));
        const old = held.hex.padEnd(2 * array.size, '0');
        if (bytes || access.kind !== READ)
            held.hex =
                bytes && old.slice(0, 2 * (from - start)) + bytes + old.slice(2 * (to - start));
        if (access.kind !== READ)
            Object.assign(held, {state: access.state, store: access});
        else if (access.state === FINE)
            held.state = FINE;
    }
    return held;
};

/** @type {(array: Buffer, cell: number) => Access | undefined} */
const lastStoreTo = (array, cell) =>
    array.touches.get(cell)?.filter(access => access.kind !== READ).at(-1);

/**
 * The stores whose values a load got: for each of its cells, the last one before it.
 * @type {(load: Access) => Access[]}
 */
const storesSeenBy = load => [...new Set(load.cells.flatMap(
    cell => touchesSeenBy(load.array, cell, load.group)
                .filter(access => access.kind !== READ && access.number < load.number)
                .slice(-1)))];

const feedsOfStore = new Map(trace.feeds.map(row => [row[0], row]));

/** @type {(a: Visit, b: Visit) => boolean} */
const isSameVisit = (a, b) => a.group === b.group && a.item === b.item && a.line === b.line;

/**
 * The other side of a race that an access is known to be part of, with its access if that is recorded.
 * @type {(access: Access) => {visit: Visit, other?: Access} | undefined}
 */
const rivalOf = access => {
    for (const cell of access.cells)
        for (const {first, second, step} of access.array.races.get(cell) ?? []) {
            /** @type {(a: Access, visit: Visit) => boolean} */
            const isSide = (a, visit) =>
                isSameVisit(a, visit) && (first.group !== second.group || a.step === step);
            const visit = isSide(access, second) ? first : isSide(access, first) ? second : null;
            if (!visit)
                continue;
            const others = access.array.touches.get(cell)?.filter(a => isSide(a, visit)) ?? [];
            const store = others.find(({kind}) => kind !== READ);
            // A line may read the cell and write it too, but two reads do not race.
            if (store || access.kind !== READ || others.length === 0)
                return {visit, other: store ?? others[0]};
        }
    return undefined;
};

/** @type {(access: Access) => Mark[]} */
const accessMarks = access => access.state === STRAY ? ['stray']
                              : rivalOf(access)      ? ['raced']
                                                     : stateMarks(access.state);

/** @type {(state: number) => Mark[]} */
const stateMarks = state => state === UNSET ? ['unset'] : state === SPOILT ? ['spoilt'] : [];
