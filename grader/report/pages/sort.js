// Sorts a table of students by the heading that is picked. Empty cells come last either way.
// The picks are kept in the browser's history, so the order is still there after a student's page.
'use strict';

const collator = new Intl.Collator(undefined, {numeric: true});

/**
 * @param {string} text
 * @param {string | undefined} kind
 * @returns {number} NaN for what sorts as text
 */
function numberIn(text, kind) {
    if (kind === 'time')
        return Date.parse(text.replace(' ', 'T'));
    return kind === 'number' ? parseFloat(text) : NaN;
}

/**
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} heading
 * @param {number} sign 1 or -1
 */
function sortBy(table, heading, sign) {
    table.querySelector('[aria-sort]')?.removeAttribute('aria-sort');
    heading.setAttribute('aria-sort', sign > 0 ? 'ascending' : 'descending');
    const body = table.tBodies[0];
    const entries = [...body.rows].map(row => {
        const text = (row.cells[heading.cellIndex].textContent ?? '').trim();
        return {row, text, number: numberIn(text, heading.dataset.kind)};
    });
    entries.sort((a, b) => Number(!a.text) - Number(!b.text) ||
                           sign * (a.number - b.number || collator.compare(a.text, b.text)));
    // Emptying the table first is much quicker than moving rows within it.
    body.replaceChildren();
    for (const {row} of entries)
        body.append(row);
}

const headings = [...document.querySelectorAll('table')].flatMap(
    table => [...table.tHead?.rows[0].cells ?? []].map(heading => ({table, heading})));

/** @type {{place: number, sign: number}[]} the latest last, since earlier ones break its ties */
let picks = history.state?.headings === headings.length ? history.state.picks : [];
const remember = () => history.replaceState({headings: headings.length, picks}, '');

for (const {place, sign} of picks)
    sortBy(headings[place].table, headings[place].heading, sign);

headings.forEach(({table, heading}, place) => heading.addEventListener('click', () => {
    const sign = heading.getAttribute('aria-sort') === 'ascending' ? -1 : 1;
    sortBy(table, heading, sign);
    picks = [...picks.filter(pick => pick.place !== place), {place, sign}];
    remember();
}));

// A link within the page starts a new entry of the history.
addEventListener('hashchange', remember);
