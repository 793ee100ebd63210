// Sorts a table of students by the heading that is picked. Empty cells come last either way.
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
 */
function sortBy(table, heading) {
    const sign = heading.getAttribute('aria-sort') === 'ascending' ? -1 : 1;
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

for (const table of document.querySelectorAll('table'))
    for (const heading of table.tHead?.rows[0].cells ?? [])
        heading.addEventListener('click', () => sortBy(table, heading));
