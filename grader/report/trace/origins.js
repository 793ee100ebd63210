// The debugger's panel: where a value came from. It leads from a cell to its store, from a store to
// the loads that fed it, and from a load to the store before it.

/** @type {Access[]} the accesses that were followed, the shown one last */
let trail = [];
/** @type {{array: Buffer, cell: number} | undefined} a cell whose panel follows the step */
let watched;

/** @type {(access: Access) => string} */
const accessName = ({array, cells}) => {
    if (array.image && !isStray(array, cells[0]))
        return pixelName(array, cells[0]);
    const last = cells[cells.length - 1];
    return cells.length === 1 ? cellName(array, last) : `${array.name}[${cells[0]}…${last}]`;
};

/** @type {(access: Access) => string} */
const accessValue = ({array, state, value, size}) => {
    if (state !== FINE)
        return MARKS[state === STRAY ? 'stray' : stateMarks(state)[0]].glyph;
    if (size % array.size !== 0)
        return value && `0x${value.match(/../g)?.reverse().join('')}`;
    return upTo(value.length / 2 / array.size).map(i => valueAt(array, value, i)).join(' ');
};

/**
 * A button that shows an access in the debugger, or plain text if its step is not recorded.
 * @type {(text: string, access: Access, isOnTrail?: boolean) => HTMLElement | string}
 */
const accessLink = (text, access, isOnTrail = false) =>
    moves[access.time] ? button(text, () => follow(access, isOnTrail ? trail : []), 'link') : text;

/** @type {(store: Access | undefined, isOnTrail?: boolean) => HTMLElement | string} */
const storeButton = (store, isOnTrail = false) => {
    const text = trace.cut ? 'Go to the last recorded store' : 'Go to the store that wrote it';
    return store && moves[store.time]
               ? make('p', '',
                      button(text, () => follow(store, isOnTrail ? trail : []), 'to-store'))
               : '';
};

/** @param {Access} store */
function aboutFeeds(store) {
    const [, more, ...loads] = feedsOfStore.get(store.number) ?? [];
    if (loads.length === 0)
        return [make('p', '',
                     trace.cut ? 'No recorded load fed this value.'
                               : 'No load from these arrays fed this value.')];
    const table = facts(['Load', 'Got', 'Written on'], loads.map(i => accesses[i]), load => {
        const [earlier] = storesSeenBy(load);
        return [
            accessLink(accessName(load), load, true), accessValue(load),
            earlier ? accessLink(`line ${earlier.line}`, earlier, true) : '–'
        ];
    });
    table.id = 'feeds';
    return [
        make('h4', '', 'The loads that fed it'), table,
        more ? make('p', 'how', `Others fed it too. Only ${loads.length} are recorded.`) : ''
    ];
}

/** @param {Access} load */
function aboutSource(load) {
    const stores = storesSeenBy(load);
    if (stores.length === 0)
        return [make('p', '',
                     trace.cut && !load.array.local ? 'No recorded store had written it.'
                     : load.state === FINE          ? 'It held that before the launch.'
                                                    : 'Nothing had written it yet.')];
    return stores.flatMap(store => [make('p', '',
                                         `Work-item ${itemName(store)} had written ${
                                             accessName(store)} on line ${store.line}.`),
                                    storeButton(store, true)]);
}

/** @param {Access} access */
function aboutRace(access) {
    const {visit: rival, other} = rivalOf(access) ?? {};
    return rival
               ? make('p', 'caption race',
                      `× It races with work-item ${itemName(rival)} on line ${rival.line}. `,
                      other && moves[other.time] ? accessLink('Go to that side', other, true) : '')
               : '';
}

/** @param {Access} access */
function showAccess(access) {
    const {array, cells, kind, state} = access;
    const value = [accessValue(access), 'an unset value', 'a value from a race'][state];
    const deed = state === STRAY || !value ? `${VERBS[kind]} it`
                 : kind === ATOMIC ? `leaves ${value} in it`
                                   : `${VERBS[kind]} ${value}`;
    const wrong = cells.filter(cell => isWrong(array, cell) && lastStoreTo(array, cell) === access);
    const expected = cells.map(cell => valueAt(array, array.expected, cell)).join(' ');
    const earlier = trail.at(-2);
    byId('origin').hidden = false;
    const who = access.item === WHOLE_GROUP ? 'The group' : `Work-item ${itemName(access)}`;
    showDetail('origin', make('h3', '', accessName(access), ' ', make('small', '', NOUNS[kind])),
               make('p', '', `${who} ${deed} on line ${access.line}.`),
               state === STRAY ? make('p', 'caption costly', outOfRange(array)) : '',
               state === STRAY && kind === READ ? make('p', '', 'What it gets is a made-up value.')
                                                : '',
               wrong.length > 0 ? make('p', 'caption costly', `≠ Expected ${expected}.`) : '',
               aboutRace(access), ...(kind !== READ ? aboutFeeds(access) : []),
               ...(kind !== ATOMIC && kind !== READ || state === STRAY ? [] : aboutSource(access)),
               earlier ? make('p', '',
                              button(`← Back to ${accessName(earlier)}`,
                                     () => follow(earlier, trail.slice(0, -2)), 'link back'))
                       : '');
    outlineCell(array, cells[0]);
}

/** @type {(access: Access, before?: Access[]) => void} */
const goToAccess = (access, before = []) => {
    watched = undefined;
    goTo(moves[access.time], access.item === WHOLE_GROUP ? 0 : access.item % trace.warp);
    trail = [...before, access];
    showAccess(access);
};

/**
 * Goes to an access at the reader's wish, who may be anywhere on the page.
 * @type {(access: Access, before?: Access[]) => void}
 */
const follow = (access, before) => {
    const isElsewhere = !byId('debugger').contains(document.activeElement);
    goToAccess(access, before);
    openDetail('origin');
    if (isElsewhere)
        byId('debugger').scrollIntoView();
    byId('origin').focus({preventScroll: true});
};

/** @type {(array: Buffer, cell: number) => void} */
const watchCell = (array, cell) => {
    watched = {array, cell};
    drawOrigin(cursor.move);
    openDetail('origin');
};

function closeOrigin() {
    watched = undefined;
    drawOrigin(cursor.move);
    outlineCell();
}

/**
 * An access belongs to one step, so a new step shows only a watched cell.
 * @param {Move} move
 */
function drawOrigin(move) {
    byId('origin').hidden = !watched;
    if (!watched)
        return;
    const {array, cell} = watched;
    const {hex, state, store} = contentsAfter(array, cell, move.warp.group, move.settled);
    const expected = valueAt(array, array.expected, cell);
    const value = valueAt(array, hex, 0);
    const holds = [value ? `Holds ${value}.` : 'Its value is not recorded.', '? Unset.', FROM_RACE];
    showDetail('origin',
               make('h3', '', cellName(array, cell), ' ', make('small', '', 'at this step')),
               make('p', '', isStray(array, cell) ? outOfRange(array) : holds[state],
                    expected && ` Expected ${expected} at the end.`),
               storeButton(store), ...whoTouched([], touchesSeenBy(array, cell, move.warp.group)));
    outlineCell(array, cell);
}
