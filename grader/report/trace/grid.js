// The parts that the views are built from. Text enters the page only as text nodes.

/**
 * @typedef {'unset' | 'wrong' | 'raced' | 'stray' | 'changed'} Mark
 * @typedef {{label: string, text?: string, note?: string, marks: Mark[], group?: number}} Look
 * @typedef {{columns: number, roomy: boolean, rowName: (first: number) => string}} Arrangement
 *     Roomy cells show their values.
 */

/** @type {Record<Mark, {glyph: string, words: string}>} */
const MARKS = {
    stray: {glyph: '!', words: 'out of range'},
    raced: {glyph: '×', words: 'raced'},
    unset: {glyph: '?', words: 'never written'},
    wrong: {glyph: '≠', words: 'wrong value'},
    changed: {glyph: 'Δ', words: 'changed'},
};
const MOST_ROOMY_CELLS = 320;
const MOST_DENSE_CELLS = 1200;
const MOST_STRAYS = 64;
const MOST_ROWS = 40;

/** @type {(tag: string, classes: string, ...children: (Node | string)[]) => HTMLElement} */
const make = (tag, classes, ...children) => {
    const element = document.createElement(tag);
    if (classes)
        element.className = classes;
    element.append(...children);
    return element;
};

/** @type {(id: string) => HTMLElement} */
const byId = id => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(id: string) => HTMLSelectElement} */
const menu = id => /** @type {HTMLSelectElement} */ (byId(id));

/**
 * Keeps the menu's choice if that is still on offer, and returns the choice.
 * @type {(id: string, values: number[], nameOf: (value: number) => string) => number}
 */
const offer = (id, values, nameOf) => {
    const chosen = menu(id).value;
    menu(id).replaceChildren(...values.map(value => new Option(nameOf(value), `${value}`)));
    menu(id).selectedIndex = Math.max(0, values.findIndex(value => `${value}` === chosen));
    return Number(menu(id).value);
};

/** @type {<T>(headings: string[], items: T[], rowOf: (item: T) => string[]) => HTMLElement} */
const facts = (headings, items, rowOf) => {
    /** @type {(tag: string, texts: string[]) => HTMLElement} */
    const row = (tag, texts) => make('tr', '', ...texts.map(text => make(tag, '', text)));
    const rows = items.slice(0, MOST_ROWS).map(item => row('td', rowOf(item)));
    const more = items.length - rows.length;
    return make('div', '', make('table', 'facts', row('th', headings), ...rows),
                more > 0 ? make('p', 'how', `and ${more.toLocaleString('en')} more`) : '');
};

/** @type {(id: string, entries: [string, string][]) => void} a mark, touch or class; its meaning */
const drawLegend = (id, entries) => byId(id).append(...entries.map(([key, words]) => {
    const sample = make('span', 'cell');
    if (key.length === 1)
        sample.dataset.touch = key;
    else if (key)
        sample.classList.add(key);
    if (key in MARKS)
        sample.dataset.mark = MARKS[/** @type {Mark} */ (key)].glyph;
    return make('li', '', sample, words);
}));

/** Cells in rows. One of them takes the Tab key's focus, and the arrow keys move and pick. */
class Grid {
    /**
     * @param {string} name
     * @param {number[][]} rows the number of each cell
     * @param {Arrangement} arrangement
     * @param {(cell: number) => void} pick
     */
    constructor(name, rows, {roomy, rowName}, pick) {
        this.rows = rows;
        this.roomy = roomy;
        this.pick = pick;
        /** @type {Map<number, HTMLElement>} */
        this.cells = new Map();
        /** @type {HTMLElement[]} */
        this.lit = [];
        const size = roomy ? '' : rows.flat().length > MOST_DENSE_CELLS ? 'dense tiny' : 'dense';
        this.element =
            make('div', `grid ${size}`, ...rows.map(row => this.makeRow(rowName(row[0]), row)));
        this.element.setAttribute('role', 'grid');
        this.element.setAttribute('aria-label', name);
        this.current = rows[0]?.[0];
        this.cells.get(this.current)?.setAttribute('tabindex', '0');
        this.element.addEventListener('keydown', event => this.press(event));
        this.element.addEventListener('focusin', event => this.focused(event));
    }

    /**
     * @param {string} name
     * @param {number[]} numbers
     */
    makeRow(name, numbers) {
        const label = make('div', 'row-label', name);
        label.setAttribute('aria-hidden', 'true');
        const row = make('div', 'row', label);
        row.setAttribute('role', 'row');
        for (const number of numbers) {
            const cell = row.appendChild(make('div', 'cell'));
            cell.setAttribute('role', 'gridcell');
            cell.tabIndex = -1;
            cell.dataset.cell = `${number}`;
            this.cells.set(number, cell);
        }
        return row;
    }

    /** @param {(cell: number) => Look} lookOf */
    paint(lookOf) {
        for (const [number, cell] of this.cells) {
            const {label, text = '', note = '', marks, group} = lookOf(number);
            const odd = coordinates(group ?? 0, groupCounts).reduce((a, b) => a + b) % 2;
            const shade = group === undefined ? '' : odd ? 'odd-group' : 'even-group';
            cell.className = ['cell', shade, ...marks].join(' ');
            delete cell.dataset.mark;
            if (marks.length > 0)
                cell.dataset.mark =
                    marks.slice(0, this.roomy ? 3 : 1).map(m => MARKS[m].glyph).join('');
            cell.setAttribute('aria-label', [label, ...marks.map(m => MARKS[m].words)].join(', '));
            if (!this.roomy)
                continue;
            cell.replaceChildren(make('span', '', text), note ? make('small', '', note) : '');
            if (text.length > 6 || note.length > 8)
                this.element.classList.add('wide');
        }
    }

    /** Takes away the selection, and all that light() did. */
    clear() {
        for (const cell of this.lit.splice(0)) {
            delete cell.dataset.touch;
            cell.removeAttribute('aria-selected');
        }
    }

    /**
     * Shows a touch: R, W, U for both, or a dot, which gives way to the others.
     * @param {number} number
     * @param {string} letter
     */
    light(number, letter) {
        const cell = this.cells.get(number);
        const old = cell?.dataset.touch ?? '·';
        if (!cell || (letter === '·' && old !== '·'))
            return;
        cell.dataset.touch = old === '·' || old === letter ? letter : 'U';
        this.lit.push(cell);
    }

    /** @param {number} number */
    select(number) {
        const cell = this.cells.get(number);
        if (!cell)
            return;
        this.cells.get(this.current)?.setAttribute('tabindex', '-1');
        this.current = number;
        cell.tabIndex = 0;
        cell.setAttribute('aria-selected', 'true');
        this.lit.push(cell);
    }

    /** @param {FocusEvent} event */
    focused({target}) {
        if (target instanceof HTMLElement && target.dataset.cell)
            this.pick(Number(target.dataset.cell));
    }

    /** @param {KeyboardEvent} event */
    press(event) {
        const y = this.rows.findIndex(row => row.includes(this.current));
        const x = this.rows[y].indexOf(this.current);
        /** @type {(down: number) => number | undefined} */
        const below = down => {
            const row = this.rows[Math.max(0, Math.min(y + down, this.rows.length - 1))];
            return row[x] ?? row.at(-1);
        };
        /** @type {Record<string, number | undefined>} */
        const targets = {
            ArrowLeft: this.rows[y][x - 1] ?? this.rows[y - 1]?.at(-1),
            ArrowRight: this.rows[y][x + 1] ?? this.rows[y + 1]?.[0],
            ArrowUp: below(-1),
            ArrowDown: below(1),
            PageUp: below(-8),
            PageDown: below(8),
            Home: this.rows[event.ctrlKey ? 0 : y][0],
            End: this.rows.at(event.ctrlKey ? -1 : y)?.at(-1),
        };
        if (!(event.key in targets) || event.altKey || event.metaKey)
            return;
        event.preventDefault();
        this.cells.get(targets[event.key] ?? this.current)?.focus();
    }
}

/** @type {(numbers: number[], columns: number) => number[][]} */
const inRows = (numbers, columns) => upTo(Math.ceil(numbers.length / columns))
                                         .map(y => numbers.slice(y * columns, (y + 1) * columns));

/**
 * Something of two dimensions keeps its `width`. The rest is wrapped, at `wrap` cells if there is room.
 * @type {(count: number, width: number, wrap: number) => Arrangement}
 */
const arrange = (count, width, wrap) => {
    const roomy = count <= MOST_ROOMY_CELLS && width <= 20 && (width === 0 || count <= 20 * width);
    const narrow = innerWidth < 700;
    return {
        roomy,
        columns: width || (roomy ? (narrow ? 4 : wrap) : (narrow ? 16 : 32)),
        rowName: first => first < 0 || first >= count ? '!' : `${width ? first / width : first}`
    };
};

/**
 * An array's cells, with those that were touched outside it in rows of their own.
 * @type {(array: Buffer, touched: number[], pick: (cell: number) => void) => Grid}
 */
const arrayGrid = (array, touched, pick) => {
    const width = array.shape.length > 1 ? array.shape.at(-1) ?? 0 : 0;
    const layout = arrange(array.count, width, array.count > 64 ? 16 : 8);
    const strays = touched.filter(cell => isStray(array, cell)).sort((a, b) => a - b);
    const parts = [
        strays.filter(cell => cell < 0).slice(-MOST_STRAYS), upTo(array.drawn),
        strays.filter(cell => cell >= 0).slice(0, MOST_STRAYS)
    ];
    return new Grid(array.name, parts.flatMap(part => inRows(part, layout.columns)), layout, pick);
};

/** @type {(name: string, about: string, grid: Grid) => HTMLElement} */
const titled = (name, about, grid) =>
    make('div', 'array', make('h3', '', name, ' ', make('small', '', about)),
         make('div', 'scroll', grid.element));

/** @type {(array: Buffer) => string} */
const aboutArray = array => {
    const strays = [...array.touches.keys()].filter(cell => isStray(array, cell)).length;
    return [
        array.local ? 'local' : array.role,
        `${array.shape.length > 1 ? array.shape.join(' × ') : array.count} ${array.type}`,
        strays > 0 && `${counted(strays, 'cell')} touched out of range`
    ].filter(Boolean)
        .join(', ');
};

/** @type {(races: Race[], touches: Access[]) => HTMLElement[]} */
const whoTouched =
    (races,
     touches) => [...races.slice(0, 1)
                      .map(({first, second}) =>
                               make('p', 'caption',
                                    `× Race: nothing puts work-item ${itemName(first)} ` +
                                        `on line ${first.line} and work-item ${
                                            itemName(second)} on line ${second.line} in order.`)),
                  touches.length === 0
                      ? make('p', '', 'No work-item touched it.')
                      : facts(['Work-item', 'Group', 'Does', 'Line'], touches,
                              a => [itemName(a), groupName(a.group), VERBS[a.kind], `${a.line}`])];
