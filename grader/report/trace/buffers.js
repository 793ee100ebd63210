// The second view: the work-items beside the global buffers.

/** @type {Map<Buffer, Grid>} */
const bufferGrids = new Map();
const accessesOfGroup = groupBy(accesses, access => access.group);
const itemGrid = makeItemGrid();

function makeItemGrid() {
    const count = Math.min(product(trace.global), trace.most_cells);
    const layout = arrange(count, trace.dimensions > 1 ? trace.global[0] : 0, 16);
    return new Grid('Work-items', inRows(upTo(count), layout.columns), layout, pickItem);
}

/** @type {(array: Buffer, cell: number) => Mark[]} */
const bufferMarks = (array, cell) => {
    if (isStray(array, cell))
        return ['stray'];
    // A cut recording may lack the store.
    const written = lastStoreTo(array, cell) ||
                    bytesAt(array, array.after, cell) !== bytesAt(array, array.before, cell);
    const state =
        array.states?.[cell] ?? (!written && isWithin(array, array.unset, cell) ? 'u' : '');
    /** @type {Mark[]} */
    const marks = array.races.has(cell) ? ['raced'] : [];
    const isSpoilt = state === 'x' || (!trace.cut && lastStoreTo(array, cell)?.state === SPOILT);
    return marks.concat(isSpoilt        ? ['spoilt']
                        : state === 'u' ? ['unset']
                        : state === 'w' ? ['wrong']
                                        : []);
};

/** @type {(array: Buffer, cell: number) => Look} */
const bufferLook = (array, cell) => {
    const marks = bufferMarks(array, cell);
    const shown =
        !marks.includes('unset') && !marks.includes('spoilt') && bufferGrids.get(array)?.roomy;
    const value = shown ? valueAt(array, array.after, cell) : '';
    const failed = array.expected && (isWrong(array, cell) || marks.includes('unset'));
    return {
        label: `${cellName(array, cell)} ${value}`.trim(),
        text: isStray(array, cell) ? `[${cell}]` : brief(value),
        note: failed && bufferGrids.get(array)?.roomy
                  ? `(${brief(valueAt(array, array.expected, cell))})`
                  : '',
        marks,
        group: array.touches.get(cell)?.[0].group
    };
};

function paintItems() {
    const races = arrays.flatMap(array => [...array.races.values()].flat());
    const racers = new Set(races.flatMap(race => [race.first, race.second]).map(globalIndex));
    const strayers = new Set(
        accesses.filter(a => a.cells.some(cell => isStray(a.array, cell))).map(globalIndex));
    itemGrid.paint(index => {
        const who = workItem(index);
        /** @type {Mark[]} */
        const marks = strayers.has(index) ? ['stray'] : racers.has(index) ? ['raced'] : [];
        const name = itemName(who);
        return {
            label: `work-item ${name}`,
            text: name.replace(/[() ]/g, ''),
            marks,
            group: who.group
        };
    });
}

function clearPicks() {
    itemGrid.clear();
    bufferGrids.forEach(grid => grid.clear());
}

/** @param {number} index */
function pickItem(index) {
    const who = workItem(index);
    const warp = Math.floor(who.item / trace.warp);
    const ofWarp = (accessesOfGroup.get(who.group) ??
                    []).filter(a => Math.floor(a.item / trace.warp) === warp);
    const own = ofWarp.filter(access => access.item === who.item);
    clearPicks();
    itemGrid.select(index);
    for (let item = warp * trace.warp; item < Math.min((warp + 1) * trace.warp, groupSize); item++)
        itemGrid.light(globalIndex({group: who.group, item}), '·');
    for (const {array, cells, item, kind} of ofWarp)
        cells.forEach(
            cell => bufferGrids.get(array)?.light(cell, item === who.item ? LETTERS[kind] : '·'));
    const localId = idText(coordinates(who.item, trace.local));
    const start = warpsOfGroup.get(who.group)?.find(({number}) => number === warp)?.moves[0];
    const stepThrough = () => start && showInDebugger(() => goTo(start, who.item % trace.warp));
    showDetail('buffers-detail', make('h3', '', `Work-item ${itemName(who)}`),
               make('p', '', `Local id ${localId} in group ${groupName(who.group)}, warp ${warp}.`),
               start ? make('p', '', button('Step through it', stepThrough)) : '',
               own.length === 0 ? make('p', '', 'No access by it was recorded.')
                                : facts(['Line', 'Does', 'Cell'], own,
                                        a => [accessLink(`${a.line}`, a), VERBS[a.kind],
                                              accessName(a) + (a.state === STRAY ? ' !' : '')]));
}

/** @type {(array: Buffer, cell: number) => string} */
const aboutValue = (array, cell) => {
    if (isStray(array, cell))
        return outOfRange(array);
    const marks = bufferMarks(array, cell);
    const [before, after, expected] =
        [array.before, array.after, array.expected].map(hex => valueAt(array, hex, cell));
    return [
        marks.includes('wrong') && '≠ Wrong.',
        before && before !== after && !isWithin(array, array.unset, cell) && `Held ${before}.`,
        marks.includes('spoilt')   ? FROM_RACE
        : !marks.includes('unset') ? `Holds ${after}.`
        : lastStoreTo(array, cell) ? '? Written with an unset value.'
                                   : '? Never written.',
        expected && `Expected ${expected}.`
    ].filter(Boolean)
        .join(' ');
};

/** @type {(array: Buffer, cell: number) => void} */
const pickCell = (array, cell) => {
    const touches = array.touches.get(cell) ?? [];
    clearPicks();
    bufferGrids.get(array)?.select(cell);
    for (const access of touches.filter(({item}) => item !== WHOLE_GROUP))
        itemGrid.light(globalIndex(access), LETTERS[access.kind]);
    const flat = array.shape.length > 1 && !isStray(array, cell) ? `index ${cell}` : '';
    showDetail('buffers-detail',
               make('h3', '', cellName(array, cell), ' ', make('small', '', flat)),
               make('p', '', aboutValue(array, cell)), storeButton(lastStoreTo(array, cell)),
               ...whoTouched(array.races.get(cell) ?? [], touches));
};

/** @param {Buffer} array a dense grid has no room for values, so the wrong ones are listed */
function listWrongValues(array) {
    const wrong = upTo(array.drawn).filter(cell => array.states?.[cell] === 'w');
    if (wrong.length === 0)
        return '';
    return make('details', 'array',
                make('summary', '', `${counted(wrong.length, 'wrong value')} in ${array.name}`),
                facts(['Cell', 'Expected', 'Actual'], wrong, cell => {
                    const store = lastStoreTo(array, cell);
                    const name = cellName(array, cell);
                    return [
                        store ? accessLink(name, store) : name,
                        valueAt(array, array.expected, cell), valueAt(array, array.after, cell)
                    ];
                }));
}

/** Starts at the most telling cell, or else at the first work-item. */
function pickFirst() {
    for (const mark of Object.keys(MARKS))
        for (const [array, grid] of bufferGrids)
            for (const [cell, element] of grid.cells)
                if (element.classList.contains(mark))
                    return pickCell(array, cell);
    pickItem(0);
}

function drawBuffers() {
    drawLegend('buffers-legend', [
        ['R', 'read'], ['W', 'written'], ['U', 'both, or atomic'], ['·', 'same warp'],
        ['unset', 'never written'], ['wrong', 'wrong (expected value in brackets)'],
        ['raced', 'raced'], ['spoilt', 'value from a race'], ['stray', 'out of range'],
        ['odd-group', 'touched; the shade changes with the group'], ['', 'not touched']
    ]);
    paintItems();
    byId('buffers-grids').append(titled('Work-items', 'by global id', itemGrid));
    for (const array of arrays.filter(({local}) => !local)) {
        const grid = arrayGrid(array, [...array.touches.keys()], cell => pickCell(array, cell));
        bufferGrids.set(array, grid);
        grid.paint(cell => bufferLook(array, cell));
        const element = titled(array.name, aboutArray(array), grid);
        if (array.image)
            element.firstElementChild?.after(
                finalPictures(array, cell => grid.cells.get(cell)?.focus()));
        byId('buffers-grids').append(element, listWrongValues(array));
    }
    pickFirst();
}
