// The parts that the views are built from. Text enters the page only as text nodes.

/**
 * @typedef {'unset' | 'wrong' | 'raced' | 'spoilt' | 'stray' | 'changed'} Mark
 * @typedef {{label: string, text?: string, note?: string, marks: Mark[], group?: number}} Look
 * @typedef {{columns: number, roomy: boolean, rowName: (first: number) => string}} Arrangement
 *     Roomy cells show their values.
 */

/** @type {Record<Mark, {glyph: string, words: string}>} */
const MARKS = {
    stray: {glyph: '!', words: 'out of range'},
    raced: {glyph: '×', words: 'raced'},
    spoilt: {glyph: '~', words: 'value from a race'},
    unset: {glyph: '?', words: 'unset'},
    wrong: {glyph: '≠', words: 'wrong value'},
    changed: {glyph: 'Δ', words: 'changed'},
};
const FROM_RACE = '~ Holds a value from a race, which can differ from run to run.';
const MOST_ROOMY_CELLS = 320;
const MOST_DENSE_CELLS = 1200;
const MOST_STRAYS = 64;
const FIRST_ROWS = 40;
const MORE_ROWS = 500;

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

/** @type {(text: string, action: () => void, classes?: string) => HTMLElement} */
const button = (text, action, classes = '') => {
    const element = make('button', classes, text);
    element.addEventListener('click', action);
    return element;
};

/**
 * A table whose first rows show at once, and the rest when asked for.
 * @type {<T>(headings: string[], items: T[], rowOf: (item: T) => (Node | string)[]) => HTMLElement}
 */
const facts = (headings, items, rowOf) => {
    /** @type {(tag: string, parts: (Node | string)[]) => HTMLElement} */
    const row = (tag, parts) => make('tr', '', ...parts.map(part => make(tag, '', part)));
    const table = make('table', 'facts', row('th', headings));
    const more = button('', () => {
        const last = table.lastElementChild;
        extend(MORE_ROWS);
        const first = /** @type {HTMLElement} */ (last?.nextElementSibling);
        first.tabIndex = -1;
        first.focus();
    }, 'more');
    /** @param {number} count */
    function extend(count) {
        const from = table.childElementCount - 1;
        table.append(...items.slice(from, from + count).map(item => row('td', rowOf(item))));
        const left = items.length - from - count;
        more.hidden = left <= 0;
        more.textContent = left > MORE_ROWS
                               ? `Show ${MORE_ROWS} of ${left.toLocaleString('en')} more`
                               : `Show ${left} more`;
    }
    extend(FIRST_ROWS);
    return make('div', '', table, more);
};

/**
 * Fills a panel of details. On a narrow screen it covers the page, so it waits there for a pick.
 * @type {(id: string, ...parts: (Node | string)[]) => void}
 */
const showDetail = (id, ...parts) => {
    const close = button('Close', () => closeDetail(byId(id)), 'close');
    byId(id).replaceChildren(close, ...parts);
};

/** @type {(id: string) => void} */
const openDetail = id => byId(id).classList.add('open');

/** @param {Element} panel */
function closeDetail(panel) {
    panel.classList.remove('open');
    panel.dispatchEvent(new Event('close'));
}

/**
 * Scrolls a box, and never the page, until an element in it is well in view.
 * @type {(box: HTMLElement, element: Element | undefined, way: 'down' | 'across') => void}
 */
const reveal = (box, element, way) => {
    if (!element)
        return;
    const [outer, inner] = [box, element].map(e => e.getBoundingClientRect());
    const margin = Math.min(40, outer.height / 4);
    if (way === 'down' && (inner.top < outer.top + margin || inner.bottom > outer.bottom - margin))
        box.scrollTop += inner.top - outer.top - outer.height / 2;
    const names = box.querySelector('th')?.offsetWidth ?? 0;
    if (way === 'across' && (inner.left < outer.left + names || inner.right > outer.right))
        box.scrollLeft += inner.left - outer.left - (outer.width + names - inner.width) / 2;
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
        // A cell that has the focus already can be picked again.
        this.element.addEventListener('click', event => this.focused(event));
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
            if (cell.textContent !== text + note || !cell.firstChild)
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

    /** @param {Event} event */
    focused({target}) {
        const cell = target instanceof HTMLElement && target.closest('.cell');
        if (!(cell instanceof HTMLElement))
            return;
        this.pick(Number(cell.dataset.cell));
        this.element.closest('section')?.querySelector('.detail')?.classList.add('open');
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
 * The cells that are drawn before an array's start, and those after its end.
 * @type {(array: Buffer, touched: number[]) => number[][]}
 */
const straysOf = (array, touched) => {
    const strays = touched.filter(cell => isStray(array, cell)).sort((a, b) => a - b);
    return [
        strays.filter(cell => cell < 0).slice(-MOST_STRAYS),
        strays.filter(cell => cell >= 0).slice(0, MOST_STRAYS)
    ];
};

/** @type {(array: Buffer) => string} */
const outOfRange = array => `! Out of range: ${array.name} has ` +
                            (array.image ? `${array.shape[1]} × ${array.shape[0]} pixels.`
                                         : `${counted(array.count, 'cell')}.`);

/**
 * An array's cells, with those that were touched outside it in rows of their own.
 * @type {(array: Buffer, touched: number[], pick: (cell: number) => void) => Grid}
 */
const arrayGrid = (array, touched, pick) => {
    const layout = arrange(array.count, rowWidth(array), array.count > 64 ? 16 : 8);
    const [below, above] = straysOf(array, touched);
    const parts = [below, upTo(array.drawn), above];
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
        array.image
            ? `image of ${array.shape[1]} × ${array.shape[0]} pixels, ` +
                  `each ${channelsOf(array)} ${array.type}`
            : `${array.shape.length > 1 ? array.shape.join(' × ') : array.count} ${array.type}`,
        strays > 0 && `${counted(strays, 'cell')} touched out of range`
    ].filter(Boolean)
        .join(', ');
};

/** @type {(race: Race) => HTMLElement} */
const raceText = ({first, second}) =>
    make('p', 'caption race',
         `× Race: nothing puts work-item ${itemName(first)} on line ${first.line} and ` +
             `work-item ${itemName(second)} on line ${second.line} in order.`);

/** @type {(races: Race[], touches: Access[]) => HTMLElement[]} */
const whoTouched = (races, touches) => {
    const none = trace.cut ? 'No access to it was recorded.' : 'No work-item touched it.';
    const table =
        facts(['Work-item', 'Group', 'Does', 'Line'], touches,
              a => [itemName(a), groupName(a.group), VERBS[a.kind], accessLink(`${a.line}`, a)]);
    return [...races.slice(0, 1).map(raceText), touches.length > 0 ? table : make('p', '', none)];
};
