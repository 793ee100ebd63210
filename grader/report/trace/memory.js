// The debugger's pane of memory: local arrays and buffers as they are at the current step.

/** @typedef {{array: Buffer, grid: Grid, picture?: HTMLCanvasElement}} Pane */

const MOST_PANE_CELLS = 4096;
// In pixels.
const PANE_MARGINS = 68;
const DIGIT_WIDTH = 6.7;

/** @type {Pane[]} */
let panes = [];

/** @type {(numbers: number[]) => number[]} */
const distinct = numbers => [...new Set(numbers)].sort((a, b) => a - b);

/**
 * Room for the longest value that the cells will show, so that they keep their size from step to step.
 * @type {(array: Buffer, touched: number[]) => number}
 */
const cellWidthFor = (array, touched) => {
    const cells =
        [...touched.slice(0, MOST_ROOMY_CELLS), ...upTo(Math.min(array.count, MOST_ROOMY_CELLS))];
    const texts = cells.flatMap(cell => isStray(array, cell) ? [`[${cell}]`] : [
        array.local || isWithin(array, array.unset, cell) ? '' : valueAt(array, array.before, cell),
        ...(array.touches.get(cell) ?? [])
            .filter(a => a.kind !== READ && a.state === FINE)
            .slice(-8)
            .map(a => valueAt(array, a.value, cell - a.cells[0]))
    ]);
    return Math.ceil(4 + DIGIT_WIDTH * Math.max(4, ...texts.map(text => brief(text).length)));
};

/**
 * A small array is drawn whole. Of a large one, only the rows and columns that are touched are.
 * @type {(array: Buffer, touched: number[]) => Pane & {element: HTMLElement}}
 */
const makePane = (array, touched) => {
    const width = rowWidth(array);
    const cellWidth = cellWidthFor(array, touched);
    const room = byId('memory').clientWidth - PANE_MARGINS;
    const columns = width || ([16, 8, 4].find(count => count * (cellWidth + 1) <= room) ?? 2);
    const inside = touched.filter(cell => !isStray(array, cell));
    const isWhole = array.count <= (array.local ? MOST_DENSE_CELLS : MOST_ROOMY_CELLS);
    const cells = isWhole ? upTo(array.count) : inside;
    const xs = width ? distinct(cells.map(cell => cell % width)) : upTo(columns);
    const ys = distinct(cells.map(cell => Math.floor(cell / columns)));
    const rows = ys.slice(0, Math.ceil(MOST_PANE_CELLS / xs.length))
                     .map(y => xs.slice(0, MOST_PANE_CELLS)
                                   .map(x => y * columns + x)
                                   .filter(cell => cell < array.count));
    const count = rows.flat().length;
    const [below, above] =
        straysOf(array, touched).map(part => inRows(part, Math.min(columns, 16)));
    /** @type {Arrangement} */
    const layout = {
        columns,
        roomy: count <= MOST_ROOMY_CELLS,
        rowName: first =>
            isStray(array, first) ? '!' : `${width ? Math.floor(first / width) : first}`
    };
    const grid = new Grid(`${array.name} at this step`, [...below, ...rows, ...above], layout,
                          cell => watchCell(array, cell));
    if (layout.roomy)
        grid.element.style.setProperty('--width', `${cellWidth}px`);
    const part = count === array.count     ? ''
                 : count === 0             ? '; this group touches none of it'
                 : rows.length < ys.length ? '; the start of the part that this group touches'
                                           : '; the part that this group touches';
    const from = width && xs[0] > 0 && !array.image ? `, from column ${xs[0]}` : '';
    const element = titled(array.name, aboutArray(array) + part + from, grid);
    const picture = array.image ? makePicture(array, cell => watchCell(array, cell)) : undefined;
    element.firstElementChild?.after(picture ?? '');
    return {array, grid, picture, element};
};

/** @param {number} group */
function makePanes(group) {
    const own = groupBy(accessesOfGroup.get(group) ?? [], access => access.array);
    const made = [...localArrays, ...arrays.filter(({local}) => !local)].map(
        array => makePane(array, distinct((own.get(array) ?? []).flatMap(({cells}) => cells))));
    byId('memory').replaceChildren(...made.map(({element}) => element));
    panes = made;
}

/** @type {(array: Buffer, cell: number, move: Move) => Look} */
const lookAfter = (array, cell, move) => {
    if (isStray(array, cell))
        return {label: cellName(array, cell), text: `[${cell}]`, marks: ['stray']};
    const {hex, state, store} = contentsAfter(array, cell, move.warp.group, move.settled);
    const value = state === FINE ? valueAt(array, hex, 0) : '';
    const marks = stateMarks(state);
    if (store && rivalOf(store))
        marks.unshift('raced');
    if (store && array.states?.[cell] === 'w' && store === lastStoreTo(array, cell))
        marks.unshift('wrong');
    if (store?.time === move.time)
        marks.push('changed');
    return {
        label: `${cellName(array, cell)} ${value}`.trim(),
        text: brief(value),
        marks,
        group: store ? 0 : undefined
    };
};

/** @param {Move} move */
function drawMemory(move) {
    const own = accessesOfMove.get(move.time) ?? [];
    for (const {array, grid, picture} of panes) {
        grid.clear();
        grid.paint(cell => lookAfter(array, cell, move));
        for (const {cells, kind} of own.filter(access => access.array === array))
            cells.forEach(cell => grid.light(cell, LETTERS[kind]));
        if (picture)
            paintPicture(picture, array, cell => {
                const {hex, state} = contentsAfter(array, cell, move.warp.group, move.settled);
                return state === FINE ? hex : '';
            });
    }
    const first = own.find(({item}) => item % trace.warp === cursor.lane) ?? own[0];
    const pane = panes.find(({array}) => array === first?.array);
    reveal(byId('memory'), pane?.grid.cells.get(first.cells[0]), 'down');
}

/** @type {(array?: Buffer, cell?: number) => void} */
const outlineCell = (array, cell = 0) => {
    byId('memory').querySelector('[aria-selected]')?.removeAttribute('aria-selected');
    const grid = panes.find(pane => pane.array === array)?.grid;
    grid?.select(cell);
    reveal(byId('memory'), grid?.cells.get(cell), 'down');
};
