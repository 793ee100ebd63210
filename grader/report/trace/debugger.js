// The first view: steps one warp through the source. All that it shows is as the marked line left it.

/** The current move, and the lane whose column stands out. */
const cursor = {
    move: moves[0],
    lane: 0
};
const moveSlider = /** @type {HTMLInputElement} */ (byId('debug-step'));

/** @type {HTMLElement[]} the row of each line, from line 1 */
let listingRows = [];

/**
 * The warp's next move that passes a test, or with -1 its previous one.
 * @type {(direction: number, test: (move: Move) => boolean) => Move | undefined}
 */
const seek = (direction, test) => {
    const own = cursor.move.warp.moves;
    for (let i = cursor.move.index + direction; own[i]; i += direction)
        if (test(own[i]))
            return own[i];
    return undefined;
};

/** @type {(move: Move) => boolean} */
const isAtBarrier = move => move.kind === TO_BARRIER;

/** @type {(move: Move | undefined) => Move | undefined} */
const unlessHere = move => move === cursor.move ? undefined : move;

/** @type {Record<string, {keys: string[], target: () => Move | undefined}>} by their buttons */
const COMMANDS = {
    'debug-start': {keys: ['s'], target: () => unlessHere(cursor.move.warp.moves[0])},
    'debug-back': {keys: ['p', 'ArrowLeft'], target: () => seek(-1, () => true)},
    'debug-next': {keys: ['n', 'ArrowRight'], target: () => seek(1, () => true)},
    'debug-over':
        {keys: ['o'], target: () => seek(1, move => depthOf(move) <= depthOf(cursor.move))},
    'debug-last-barrier': {keys: ['v'], target: () => seek(-1, isAtBarrier)},
    'debug-barrier': {keys: ['b'], target: () => seek(1, isAtBarrier)},
    'debug-end': {keys: ['e'], target: () => unlessHere(cursor.move.warp.moves.at(-1))},
};

/** The findings that the grader kept, and whose steps are recorded. */
const faults =
    trace.faults.filter(({id, move}) => moves[move] && trace.diagnoses.some(d => d.id === id));

// A kernel that hangs is stopped in its last move.
if (!trace.finished && moves.length > 0 && trace.diagnoses.some(({id}) => id === 'kernel-hang'))
    faults.push({id: 'kernel-hang', line: 0, move: moves.length - 1, item: -1});

/** @type {(d: Diagnosis) => Fault | undefined} */
const faultOf = d => faults.find(({id, line}) => id === d.id && line === d.line) ??
                     faults.find(({id}) => id === d.id);

/** The last store to the first wrong cell that has one. */
function firstWrongStore() {
    for (const array of arrays)
        for (let cell = 0; cell < (array.states?.length ?? 0); cell++) {
            const store = isWrong(array, cell) ? lastStoreTo(array, cell) : undefined;
            if (store && moves[store.time])
                return store;
        }
    return undefined;
}

/** @param {Fault} fault */
function goToFault({move, item}) {
    const marked = (accessesOfMove.get(move) ?? []).filter(a => accessMarks(a).length > 0);
    const own = marked.filter(a => item < 0 || a.item === item);
    const access = own.find(a => a.state === STRAY || rivalOf(a)) ?? own[0];
    if (access)
        goToAccess(access);
    else
        goTo(moves[move], item < 0 ? moves[move].lanes[0] : item % trace.warp);
}

/** What goes to the first thing that is wrong: a finding, a wrong value or a costly request. */
function firstTrouble() {
    const fault = trace.diagnoses.map(faultOf).find(Boolean);
    if (fault)
        return () => goToFault(fault);
    const store = firstWrongStore();
    if (store)
        return () => goToAccess(store);
    const request = trace.diagnoses.map(requestOf).find(found => found && moves[found.time]);
    return request && (() => goTo(moves[request.time]));
}

/** @param {Move} move */
function moveText(move) {
    const {warp, index, line, lanes} = move;
    const all = warp.lanes.length;
    const who = lanes.length < all ? `${lanes.length} of ${all} work-items`
                : all > 1 ? `all ${all} work-items`
                          : 'the one work-item';
    const callee = warp.moves[index + 1] && trace.scopes[warp.moves[index + 1].scope];
    const isLast = index === warp.moves.length - 1;
    const isDone = isLast && move.kind === TO_END && endedBefore(move).size + lanes.length >= all;
    return [
        `Step ${index + 1} of ${warp.moves.length}: ${who} ran line ${line}` +
            (callee?.depth > depthOf(move) ? ` up to the call of ${callee.function}.` : '.'),
        isAtBarrier(move) && 'The warp waits at the barrier.', isDone && 'The warp has finished.',
        isLast && !isDone &&
            (trace.cut_groups.includes(warp.group) ? 'The recording is cut here.'
                                                   : 'The warp got no further.')
    ].filter(Boolean)
        .join(' ');
}

/** @param {Move} move */
function drawListing(move) {
    for (const row of byId('listing').querySelectorAll('.current, .calling')) {
        row.classList.remove('current', 'calling');
        row.removeAttribute('aria-current');
    }
    framesAt(move).slice(1).forEach(({line}) => listingRows[line - 1]?.classList.add('calling'));
    const row = listingRows[move.line - 1];
    row?.classList.add('current');
    row?.setAttribute('aria-current', 'step');
    offerLine(row?.querySelector('button'));
    reveal(byId('listing'), row, 'down');
}

/**
 * Only one line takes the Tab key's focus.
 * @param {HTMLElement | null | undefined} number
 */
function offerLine(number) {
    if (!number)
        return;
    byId('listing').querySelector('button[tabindex="0"]')?.setAttribute('tabindex', '-1');
    number.tabIndex = 0;
}

/** @param {Warp} warp */
function showWarp(warp) {
    const groupsWarps = warpsOfGroup.get(warp.group) ?? [];
    menu('debug-group').value = `${warp.group}`;
    offer('debug-warp', distinct(groupsWarps.map(({number}) => number)), String);
    menu('debug-warp').value = `${warp.number}`;
    offer('debug-item', warp.lanes, lane => itemName(laneItem(warp, lane)));
    moveSlider.max = `${warp.moves.length - 1}`;
}

/** @type {(move: Move, lane?: number) => void} */
const goTo = (move, lane = cursor.lane) => {
    const isFirst = menu('debug-warp').length === 0;
    if (isFirst || move.warp.group !== cursor.move.warp.group)
        makePanes(move.warp.group);
    if (isFirst || move.warp !== cursor.move.warp)
        showWarp(move.warp);
    Object.assign(cursor, {move, lane: Math.min(lane, move.warp.lanes.length - 1)});
    menu('debug-item').value = `${cursor.lane}`;
    moveSlider.value = `${move.index}`;
    moveSlider.setAttribute('aria-valuetext', `Step ${move.index + 1}, line ${move.line}`);
    for (const [id, {target}] of Object.entries(COMMANDS))
        byId(id).setAttribute('aria-disabled', `${!target()}`);
    const found = new Set(faults.filter(fault => fault.move === move.time).map(({id}) => id));
    byId('debug-caption')
        .replaceChildren(moveText(move), ...[...found].map(id => make('b', 'costly', ` ! ${id}`)));
    drawListing(move);
    drawVariables(move);
    drawMemory(move);
    drawOrigin(move);
};

/**
 * Runs to the line's next turn, or round to its first. With -1, runs backwards.
 * @type {(line: number, direction: number) => void}
 */
const runToLine = (line, direction) => {
    const turns = cursor.move.warp.moves.filter(move => move.line === line);
    const target = seek(direction, move => move.line === line) ?? turns.at(direction > 0 ? 0 : -1);
    const other = moves.find(move => move.line === line);
    if (target)
        goTo(target);
    else if (other)
        byId('debug-caption')
            .replaceChildren(`This warp has no step on line ${line}. `,
                             button(`Go to warp ${other.warp.number} of group ` +
                                        `${groupName(other.warp.group)}, which has`,
                                    () => showMove(other), 'link'));
};

/**
 * Another warp is shown at the same turn of the same line, if it has one.
 * @type {(group: number, number: number) => void}
 */
const chooseWarp = (group, number) => {
    const warps = warpsOfGroup.get(group) ?? [];
    const warp = warps.find(w => w.number === number) ?? warps[0];
    const [here, there] =
        [cursor.move.warp, warp].map(w => w.moves.filter(({line}) => line === cursor.move.line));
    goTo(there[here.indexOf(cursor.move)] ?? there.at(-1) ?? warp.moves[0]);
};

/** @param {() => void} go brings the debugger into view, from another part of the page */
function showInDebugger(go) {
    go();
    byId('debugger').scrollIntoView();
    byId('debug-next').focus({preventScroll: true});
}

/** @type {(move: Move) => void} */
const showMove = move => showInDebugger(() => goTo(move));

const TOKENS = new RegExp(
    [
        /(\/\/.*|\/\*[^]*?\*\/)/, /"(?:\\.|[^"\\\n])*"/,
        /\b(if|else|for|while|do|switch|case|default|return|break|continue|barrier|(?:__)?kernel)\b/
    ].map(pattern => pattern.source)
        .join('|'),
    'g');

/** The source's lines, with comments and the words of control set apart. */
function colouredLines() {
    const lines = [make('td', 'code')];
    /** @type {(text: string, kind: string) => void} */
    const add = (text, kind) => text.split('\n').forEach((piece, i) => {
        if (i > 0)
            lines.push(make('td', 'code'));
        lines[lines.length - 1].append(kind ? make('span', kind, piece) : piece);
    });
    let done = 0;
    for (const {0: text, 1: comment, 2: keyword, index = 0} of trace.source.matchAll(TOKENS)) {
        add(trace.source.slice(done, index), '');
        add(text, comment ? 'comment' : keyword ? 'keyword' : '');
        done = index + text.length;
    }
    add(trace.source.slice(done), '');
    return lines;
}

function makeListing() {
    const run = new Set(moves.map(({line}) => line));
    const blamed =
        new Set(trace.diagnoses.flatMap(d => d.follows_from ? [] : [d.line, d.other_line]));
    listingRows = colouredLines().map((code, i) => {
        const line = i + 1;
        const number = make(run.has(line) ? 'button' : 'span', '', `${line}`);
        const row =
            make('tr', blamed.has(line) ? 'blamed' : '', make('td', 'number', number), code);
        row.dataset.line = `${line}`;
        code.style.setProperty('--indent', `${code.textContent?.search(/[^ ]|$/)}ch`);
        if (run.has(line)) {
            number.tabIndex = -1;
            number.title = number.ariaLabel = `Run to line ${line}`;
            number.addEventListener('click', ({shiftKey}) => runToLine(line, shiftKey ? -1 : 1));
        }
        return row;
    });
    byId('listing').append(make('table', '', ...listingRows));
    byId('listing').addEventListener('keydown', event => {
        const numbers = [...byId('listing').querySelectorAll('button')];
        const way = {ArrowUp: -1, ArrowDown: 1}[event.key];
        const next = way && numbers[numbers.findIndex(({tabIndex}) => tabIndex === 0) + way];
        if (!next)
            return;
        event.preventDefault();
        offerLine(next);
        next.focus();
    });
}

/**
 * The keys work while the focus is in the debugger or nowhere. What has its own use for the arrows
 * keeps them.
 * @param {KeyboardEvent} event
 */
function pressInDebugger(event) {
    const {target, key} = event;
    if (!(target instanceof HTMLElement) || event.ctrlKey || event.altKey || event.metaKey ||
        !(target === document.body || target.closest('#debugger')) ||
        (key.startsWith('Arrow') && target.closest('select, input, .grid, #variables')))
        return;
    const name = key.length === 1 ? key.toLowerCase() : key;
    const id = name === 'f' ? 'debug-fault'
                            : Object.keys(COMMANDS).find(id => COMMANDS[id].keys.includes(name));
    if (!id)
        return;
    event.preventDefault();
    byId(id).click();
}

function drawDebugger() {
    if (moves.length === 0) {
        byId('debug-body').replaceChildren(make('p', 'caption', 'No step was recorded.'));
        return;
    }
    drawLegend('debug-legend', [
        ['R', 'read by this line'], ['W', 'written by it'], ['changed', 'changed by it'],
        ['unset', 'unset'], ['raced', 'raced'], ['spoilt', 'value from a race'], ['wrong', 'wrong'],
        ['stray', 'out of range']
    ]);
    makeListing();
    offer('debug-group', distinct([...warpsOfGroup.keys()]), groupName);
    for (const [id, {keys, target}] of Object.entries(COMMANDS)) {
        byId(id).setAttribute('aria-keyshortcuts', keys.join(' '));
        byId(id).addEventListener('click', () => {
            const move = target();
            if (move)
                goTo(move);
        });
    }
    const trouble = firstTrouble();
    byId('debug-fault').addEventListener('click', () => trouble?.());
    byId('debug-fault').hidden = !trouble;
    byId('debug-over').hidden = !moves.some(depthOf);
    byId('debug-barrier').hidden = byId('debug-last-barrier').hidden = !moves.some(isAtBarrier);
    for (const id of ['debug-group', 'debug-warp'])
        menu(id).addEventListener('change', () => chooseWarp(Number(menu('debug-group').value),
                                                             Number(menu('debug-warp').value)));
    menu('debug-item')
        .addEventListener('change', () => goTo(cursor.move, Number(menu('debug-item').value)));
    moveSlider.addEventListener('input',
                                () => goTo(cursor.move.warp.moves[Number(moveSlider.value)]));
    document.addEventListener('keydown', pressInDebugger);
    byId('origin').addEventListener('close', closeOrigin);
    if (trouble)
        trouble();
    else
        goTo(moves[0]);
}
