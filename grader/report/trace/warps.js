// The fourth view: the source with its counts, beside the sectors or banks of one request.
// The simulator has grouped the accesses into requests and counted them, as it does for points.

/**
 * @typedef {{lane: number, array: Buffer, offset: number, size: number}} Lane
 * @typedef {{site: number, kind: number, group: number, warp: number, line: number,
 *     actual: number, least: number, time: number, array: Buffer, lanes: Lane[],
 *     strays: Lane[]}} WarpRequest `warp` counts through all groups, and `lanes` are those in range
 */

const WORD = 4;
const SECTOR_WORDS = 8;
const warpsInGroup = Math.ceil(groupSize / trace.warp);

/** @type {WarpRequest[]} */
const requests =
    trace.requests.map(([site, kind, group, inGroup, line, actual, least, ...rows], i) => {
        const [lanes, strays] =
            [0, 1].map(wanted => rows.filter(row => (row[4] ?? 0) === wanted)
                                     .map(([lane, at, offset, size]) =>
                                              ({lane, array: arrays[at], offset, size})));
        const warp = group * warpsInGroup + inGroup;
        const time = trace.request_moves[i];
        return {
            site,
            kind,
            group,
            warp,
            line,
            actual,
            least,
            time,
            array: arrays[rows[0][1]],
            lanes,
            strays
        };
    });
const requestsOfMove = groupBy(requests, request => request.time);
const requestsOfLine = groupBy(requests, request => request.line);

/** @param {Counts} counts */
function countsText(counts) {
    /** @type {(measure: string) => number} */
    const of = measure => counts[measure] ?? 0;
    /** @type {[number, string, string, number][]} the count, its names, and how much is waste */
    const parts = [
        [
            of('load-sectors'), 'sector read', 'sectors read',
            of('load-sectors') - of('load-sectors-least')
        ],
        [
            of('store-sectors'), 'sector written', 'sectors written',
            of('store-sectors') - of('store-sectors-least')
        ],
        [of('local-passes'), 'bank pass', 'bank passes', of('bank-conflicts')],
        [of('global-atomics') + of('local-atomics'), 'atomic', 'atomics', 0],
        [of('barriers'), 'barrier', 'barriers', 0],
    ];
    return parts.filter(([count]) => count > 0)
        .map(([count, one, many, waste]) => ({
                 costly: waste > count / 3,
                 text: counted(count, one, many) +
                           (waste > 0 ? ` (${(count - waste).toLocaleString('en')} would do)` : '')
             }));
}

/** @type {(text: string, line: number) => HTMLElement} */
const sourceRow = (text, line) => {
    const number = make(requestsOfLine.has(line) ? 'button' : 'span', '', `${line}`);
    if (requestsOfLine.has(line)) {
        number.setAttribute('aria-label', `Show the requests of line ${line}`);
        number.addEventListener('click', () => showLine(line));
    }
    const counts = countsText(trace.lines[line] ?? {})
                       .map(({text, costly}) => make('span', costly ? 'costly' : '',
                                                     `${costly ? '▲' : '↳'} ${text}`));
    const row = make('tr', '', make('td', 'number', number),
                     make('td', 'code', make('span', '', text), make('div', 'counts', ...counts)));
    row.dataset.line = `${line}`;
    return row;
};

/**
 * The words that a request touches, in order of address, each with the lanes that touch it.
 * @param {WarpRequest} request
 */
function wordsOf(request) {
    const uses = request.lanes.flatMap(({lane, array, offset, size}) => {
        const first = Math.floor(offset / WORD);
        return upTo(Math.ceil((offset + size) / WORD) - first)
            .map(i => ({lane, array, word: first + i}));
    });
    uses.sort((a, b) => arrays.indexOf(a.array) - arrays.indexOf(b.array) || a.word - b.word);
    return [...groupBy(uses, use => `${arrays.indexOf(use.array)} ${use.word}`).values()].map(
        same => ({...same[0], lanes: same.map(use => use.lane)}));
}

/** @type {(array: Buffer, word: number) => string} */
const wordName = (array, word) => cellName(array, Math.floor(word * WORD / array.size));

/** @param {ReturnType<typeof wordsOf>[number] | undefined} use */
function wordCell(use) {
    if (!use)
        return make('td', '');
    const cell = make('td', 'used', `${use.lanes[0]}${use.lanes.length > 1 ? '+' : ''}`);
    cell.title = `${wordName(use.array, use.word)}: lane ${use.lanes.join(', ')}`;
    return cell;
}

/** @param {WarpRequest} request */
function sectorPicture(request) {
    const sectors =
        groupBy(wordsOf(request),
                use => `${arrays.indexOf(use.array)} ${Math.floor(use.word / SECTOR_WORDS)}`);
    return make('table', 'request sectors', ...[...sectors.values()].map(uses => {
        const start = Math.floor(uses[0].word / SECTOR_WORDS) * SECTOR_WORDS;
        return make(
            'tr', '', make('th', '', wordName(uses[0].array, start)),
            ...upTo(SECTOR_WORDS).map(i => wordCell(uses.find(use => use.word === start + i))));
    }));
}

/** @param {WarpRequest} request */
function bankPicture(request) {
    const banks = groupBy(wordsOf(request), use => use.word & (trace.banks - 1));
    const depth = Math.max(...[...banks.values()].map(uses => uses.length));
    const head = make('tr', '', make('th', '', 'bank'),
                      ...upTo(trace.banks).map(i => make('th', '', `${i}`)));
    const rows = upTo(depth).map(
        y => make('tr', '', make('th', '', `${y + 1}`),
                  ...upTo(trace.banks).map(bank => wordCell(banks.get(bank)?.[y]))));
    return make('table', 'request banks', make('thead', '', head), make('tbody', '', ...rows));
}

/** @type {(request: WarpRequest) => number} */
const wasteOf = ({kind, actual, least}) => kind === ATOMIC ? 0 : actual - least;

/** @type {(request: WarpRequest) => string} */
const effortText = ({array, actual}) =>
    array.local ? counted(actual, 'bank pass', 'bank passes') : counted(actual, 'sector');

/** @param {WarpRequest} request */
function costText(request) {
    const {kind, lanes, strays, actual, least} = request;
    if (strays.length > 0)
        return `! ${strays.length} ${strays.length === 1 ? 'is' : 'are'} out of range. ` +
               'Mend that before you look at the cost.';
    if (kind === ATOMIC) {
        const cells = new Set(lanes.map(({offset}) => offset)).size;
        return `atomic operations on ${counted(cells, 'cell')}. Lanes that share one take turns.`;
    }
    const verdict = actual > least ? `▲ Better placed, the same bytes would take ${least}.`
                                   : 'That is the least possible.';
    return `${effortText(request)}. ${verdict}`;
}

/** @param {WarpRequest} request */
function drawRequest(request) {
    const {array: {local}, lanes, strays, time} = request;
    byId('warp-caption').textContent =
        `${lanes.length + strays.length} of ${trace.warp} lanes: ${costText(request)}`;
    byId('warp-step')
        .replaceChildren(moves[time] ? button('See this step in the debugger',
                                              () => showMove(moves[time]), 'link')
                                     : '');
    byId('warp-how').textContent =
        (local
             ? 'Each column is a bank, which serves one 4-byte word a pass, so a tall stack is slow.'
             : 'Each row is a 32-byte sector, which moves whole, so empty boxes are wasted.') +
        ' A number is the lane (the work-item\'s place in its warp) that uses the word; + means several.';
    byId('warp-picture')
        .replaceChildren(
            lanes.length === 0 ? ''
            : local            ? bankPicture(request)
                               : sectorPicture(request),
            strays.length === 0
                ? ''
                : facts(
                      ['Lane', 'Out of range'], strays,
                      ({lane,
                        array,
                        offset}) => [`${lane}`, cellName(array, Math.floor(offset / array.size))]));
}

/** Fills each menu from the choices in those before it, and draws what they come to. */
function showRequest() {
    const line = Number(menu('warp-line').value);
    const ofLine = requestsOfLine.get(line) ?? [];
    /** @type {(id: string, from: WarpRequest[], key: 'site' | 'warp', nameOf: (r: WarpRequest) => string) => WarpRequest[]} */
    const narrow = (id, from, key, nameOf) => {
        const groups = groupBy(from, request => request[key]);
        return groups.get(
                   offer(id, [...groups.keys()], value => nameOf((groups.get(value) ?? [])[0]))) ??
               [];
    };
    const sites = [...new Set(ofLine.map(request => request.site))];
    const ofSite = narrow('warp-access', ofLine, 'site',
                          r => `${sites.indexOf(r.site) + 1}: ${VERBS[r.kind]} ${r.array.name}`);
    const ofWarp = narrow('warp-number', ofSite, 'warp',
                          r => `${r.warp % warpsInGroup} of group ${groupName(r.group)}`);
    drawRequest(
        ofWarp[offer('warp-execution', upTo(ofWarp.length), i => `${i + 1} of ${ofWarp.length}`)]);

    byId('source').querySelector('.chosen')?.classList.remove('chosen');
    const row = byId('source').querySelector(`[data-line="${line}"]`);
    row?.classList.add('chosen');
    reveal(byId('source'), row ?? undefined, 'down');
}

/** @param {WarpRequest} request sets the menus to it, one after another */
function chooseRequest(request) {
    const {line, site, warp} = request;
    const turns = (requestsOfLine.get(line) ?? []).filter(r => r.site === site && r.warp === warp);
    const choices = {line, access: site, number: warp, execution: turns.indexOf(request)};
    for (const [name, value] of Object.entries(choices)) {
        menu(`warp-${name}`).value = `${value}`;
        showRequest();
    }
}

/** @type {(line: number) => void} */
const showLine = line => chooseRequest(mostWasteful(requestsOfLine.get(line) ?? []));

/** @type {(some: WarpRequest[]) => WarpRequest} */
const mostWasteful = some => some.reduce((a, b) => wasteOf(b) > wasteOf(a) ? b : a);

/**
 * The request that shows what a diagnosis of cost is about.
 * @param {Diagnosis} d
 */
function requestOf({id, line}) {
    const local = id === 'bank-conflicts';
    const costly = (requestsOfLine.get(line ?? 0) ?? [])
                       .filter(r => r.array.local === local && wasteOf(r) > 0 &&
                                    (local || id === (r.kind === READ ? 'scattered-loads'
                                                                      : 'scattered-stores')));
    return costly.length > 0 ? mostWasteful(costly) : undefined;
}

/** @type {(request: WarpRequest) => HTMLElement} */
const pictureLink = request =>
    button(`See the ${request.array.local ? 'banks' : 'sectors'}`, () => {
        chooseRequest(request);
        byId('warps-body').scrollIntoView();
        byId('warp-picture').focus({preventScroll: true});
    }, 'link to-picture');

function drawWarps() {
    byId('warp-size').textContent = `${trace.warp}`;
    byId('source').append(
        make('table', '', ...trace.source.split('\n').map((text, i) => sourceRow(text, i + 1))));
    const totals = countsText(trace.totals).map(({text}) => text);
    byId('totals').textContent = totals.length > 0 ? `Whole launch: ${totals.join('; ')}.` : '';
    if (requests.length === 0) {
        byId('warps-body')
            .replaceChildren(make('p', 'caption', 'No request to memory was recorded.'));
        return;
    }
    offer('warp-line', [...requestsOfLine.keys()].sort((a, b) => a - b), String);
    menu('warp-line').addEventListener('change', () => showLine(Number(menu('warp-line').value)));
    for (const id of ['warp-access', 'warp-number', 'warp-execution'])
        menu(id).addEventListener('change', showRequest);
    chooseRequest(requests.find(({strays}) => strays.length > 0) ?? mostWasteful(requests));
}
