// The debugger's table: a column for each work-item, and a row for each variable and access.

/** @typedef {{text: string, marks: Mark[], index?: string, old?: string, pick?: () => void}} Entry */

// A wide table shows fewer digits, but for the chosen work-item.
const MOST_EXACT_COLUMNS = 4;
const MOST_ACCESS_ROWS = 32;

/** @type {(text: string, ...more: (Node | string)[]) => HTMLElement} */
const rowHead = (text, ...more) => {
    const head = make('th', '', text, ...more);
    head.setAttribute('scope', 'row');
    return head;
};

/** @type {(move: Move, lane: number) => string} */
const laneClasses = (move, lane) =>
    `${move.lanes.includes(lane) ? '' : 'idle'} ${lane === cursor.lane ? 'picked' : ''}`;

/** @type {(move: Move, head: HTMLElement, entryOf: (lane: number) => Entry | undefined) => HTMLElement} */
const laneRow = (move, head, entryOf) => make('tr', '', head, ...move.warp.lanes.map(lane => {
    const cell = make('td', laneClasses(move, lane));
    const entry = entryOf(lane);
    if (!entry)
        return cell;
    const {text, marks, index, old, pick} = entry;
    const exact = lane === cursor.lane || move.warp.lanes.length <= MOST_EXACT_COLUMNS;
    cell.classList.add(...marks);
    cell.append(index ? make('small', '', index) : '',
                exact ? text : text.split(' ').map(brief).join(' '));
    cell.title =
        [text, ...marks.map(mark => MARKS[mark].words), old && `was ${old}`].filter(Boolean).join(
            ', ');
    cell.addEventListener('click', pick ?? (() => goTo(move, lane)));
    return cell;
}));

/** @type {(move: Move, ...parts: (Node | string)[]) => HTMLElement} */
const wideRow = (move, ...parts) => {
    const cell = make('td', '', make('span', '', ...parts));
    cell.setAttribute('colspan', `${move.warp.lanes.length + 1}`);
    return make('tr', 'wide-row', cell);
};

/** @type {(move: Move, number: number) => HTMLElement[]} */
const variableRows = (move, number) => {
    const {name, type, parts, more} = trace.variables[number];
    const rows = parts.flatMap((part, i) => {
        const [before, after] =
            [move.time - 1, move.time].map(time => valuesAfter(move.warp, number, i, time));
        // A pointer to the array of its own name says nothing that the memory's pane does not.
        if (after.every(value => value === name || value === `${name} + 0`))
            return [];
        const head = rowHead(name + part, i === 0 ? make('small', '', type) : '');
        const row = laneRow(move, head, lane => {
            const changed = before[lane] !== after[lane];
            return {
                text: `${after[lane] ?? '?'}`,
                marks: after[lane] === null ? ['unset']
                       : changed            ? ['changed']
                                            : [],
                old: changed ? `${before[lane] ?? 'unset'}` : ''
            };
        });
        row.dataset.variable = name + part;
        return [row];
    });
    const rest =
        `${counted(more, 'more part')} of ${name} ${more === 1 ? 'is' : 'are'} not recorded.`;
    return more > 0 ? [...rows, wideRow(move, rest)] : rows;
};

/**
 * The first access of each lane to an array makes one row, the second another, and so on.
 * @param {Move} move
 */
function accessRows(move) {
    /** @type {Map<string, number>} */
    const seen = new Map();
    const own = (accessesOfMove.get(move.time) ?? []).filter(({item}) => item !== WHOLE_GROUP);
    const rows = [...groupBy(own, ({array, kind, item}) => {
                      const way = `${arrays.indexOf(array)} ${kind}`;
                      const count = seen.get(`${way} ${item}`) ?? 0;
                      seen.set(`${way} ${item}`, count + 1);
                      return `${way} ${count}`;
                  }).values()];
    const drawn = rows.slice(0, MOST_ACCESS_ROWS).map(row => {
        const {array, kind} = row[0];
        const element = laneRow(move, rowHead(`${VERBS[kind]} ${array.name}`), lane => {
            const access = row.find(({item}) => item % trace.warp === lane);
            return access && {
                text: accessValue(access),
                index: accessName(access).slice(array.name.length).replaceAll(' ', ''),
                marks: accessMarks(access),
                pick: () => follow(access)
            };
        });
        element.className = 'access';
        return element;
    });
    const rest = `Only the line's first ${MOST_ACCESS_ROWS} accesses are listed.`;
    return rows.length > drawn.length ? [...drawn, wideRow(move, rest)] : drawn;
}

/** @param {Move} move */
function costRows(move) {
    return (requestsOfMove.get(move.time) ?? [])
        .filter(request => wasteOf(request) > 0)
        .map(request =>
                 wideRow(move,
                         make('b', 'costly',
                              `▲ It ${VERBS[request.kind]} ${request.array.name} in ` +
                                  `${effortText(request)}, where ${request.least} would do. `),
                         pictureLink(request)));
}

/** @param {Move} move */
function drawVariables(move) {
    const {warp} = move;
    const ended = endedBefore(move);
    const names = warp.lanes.map(lane => {
        const head = make('th', laneClasses(move, lane),
                          itemName(laneItem(warp, lane)).replace(/[() ]/g, ''));
        head.setAttribute('scope', 'col');
        head.style.width = `${100 / warp.lanes.length}%`;
        head.addEventListener('click', () => goTo(move, lane));
        return head;
    });
    const states = warp.lanes.map(lane => {
        const [glyph, words] = move.lanes.includes(lane) ? ['●', 'runs this line']
                               : ended.has(lane)         ? ['end', 'has ended']
                                                         : ['○', 'sits out'];
        const cell = make('td', laneClasses(move, lane), glyph);
        cell.title = cell.ariaLabel = words;
        return cell;
    });
    const frames = framesAt(move);
    const rows = frames.flatMap(
        ({name, line, variables}) => [...(frames.length > 1 ? [wideRow(move, make('b', '', name),
                                                                       `, at line ${line}`)]
                                                            : []),
                                      ...variables.flatMap(number => variableRows(move, number))]);
    byId('variables')
        .replaceChildren(make('table', '',
                              make('thead', '', make('tr', '', rowHead('work-item'), ...names),
                                   make('tr', 'states', rowHead(`line ${move.line}`), ...states)),
                              make('tbody', '', ...accessRows(move), ...costRows(move)),
                              make('tbody', '', ...rows)));
    reveal(byId('variables'), names[cursor.lane], 'across');
}
