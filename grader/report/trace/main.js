// The head of the page: the launch, what was left out, and the diagnoses. Then draws the views.

/**
 * The ways from a diagnosis to the views that show it.
 * @param {Diagnosis} d
 */
function linksOf(d) {
    const fault = faultOf(d);
    const request = requestOf(d);
    const store = !fault && !request && d.samples ? firstWrongStore() : undefined;
    return [
        fault && button('Go to it in the debugger', () => showInDebugger(() => goToFault(fault)),
                        'link'),
        request && pictureLink(request),
        store && accessLink(`Go to the store that wrote ${accessName(store)}`, store)
    ].flatMap(link => link ? [' ', link] : []);
}

/** @param {Diagnosis} d */
function diagnosisCard(d) {
    if (d.follows_from)
        return make('article', 'diagnosis follows', `Follows from ${d.follows_from}: ${d.message}`);
    const quoted = [{line: d.line, text: d.source}, {line: d.other_line, text: d.other_source}]
                       .filter(({text}) => text)
                       .sort((a, b) => Number(a.line) - Number(b.line))
                       .map(({line, text}) => `${String(line).padStart(4)} | ${text}`);
    /** @type {(label: string, text?: string) => HTMLElement | string} */
    const labelled = (label, text) => text ? make('p', '', make('b', '', label), text) : '';
    const place = d.place ?? `kernel.cl:${d.line}`;
    return make('article', 'diagnosis', make('h2', '', d.line ? `${place}: ${d.id}` : d.id),
                make('p', 'caption', d.message, ...linksOf(d)),
                make('details', '', make('summary', '', 'Why it matters, and what to try'),
                     quoted.length ? make('pre', '', quoted.join('\n')) : '',
                     labelled('Why: ', d.why), labelled('Try: ', d.try)));
}

function notices() {
    const most = trace.most_cells;
    const long = arrays.filter(array => array.count > most).map(array => array.name);
    if (product(trace.global) > most)
        long.unshift('the work-items');
    const short = trace.cut_groups.map(groupName);
    return [
        !trace.finished && 'The kernel did not finish. The page shows what happened up to then.',
        trace.cut &&
            `This launch is too large to record, so it is cut. The page has ` +
                `${trace.groups.length.toLocaleString('en')} of ${
                    counted(product(groupCounts), 'group')}` +
                (short.length > 0 ? `, and stops early in group ${short.join(' and ')}. ` : '. ') +
                'The debugger shows only what was recorded. Final values and counts are of the whole run.',
        long.length > 0 &&
            `Grids are cut to their first ${counted(most, 'cell')}: ${long.join(', ')}.`
    ].flatMap(text => text ? [make('p', 'notice', text)] : []);
}

function drawHead() {
    document.title = `${trace.kernel}: kernel trace`;
    byId('lab').textContent = trace.lab ?? '';
    byId('title').textContent = trace.kernel;
    byId('launch').textContent =
        (trace.case ? `Case ${trace.case}, seed ${trace.seed}: ` : '') + `${trace.launch}.`;
    byId('notices').append(...notices());
    byId('diagnoses').append(...trace.diagnoses.map(diagnosisCard));
    if (trace.diagnoses.length === 0)
        byId('diagnoses')
            .append(make('p', 'diagnosis clean', '✓ The checks find nothing wrong in this case.'));
}

function drawOtherViews() {
    drawBuffers();
    drawLocal();
    drawWarps();
    document.querySelector('main')?.removeAttribute('aria-busy');
}

drawHead();
drawDebugger();
// The debugger is on the screen before the large grids below it are made.
if (location.hash)
    drawOtherViews();
else
    requestAnimationFrame(() => setTimeout(drawOtherViews));
addEventListener('keydown', ({key}) => {
    if (key === 'Escape')
        document.querySelectorAll('.detail').forEach(closeDetail);
});
