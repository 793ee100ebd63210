// The third view: one group's local memory at each barrier and at the end.

const localArrays = arrays.filter(array => array.local);
const stepsOfGroup = groupBy(trace.steps, step => step.group);
const stepSlider = /** @type {HTMLInputElement} */ (byId('local-step'));

/** @type {Map<Buffer, Grid>} */
const localGrids = new Map();
const shown = {
    group: 0,
    step: 0,
    array: localArrays[0],
    cell: 0
};

/** @type {(array: Buffer, step: number) => string | undefined} */
const snapshot = (array, step) =>
    stepsOfGroup.get(shown.group)?.[step]?.memory[localArrays.indexOf(array)];

/** @type {(array: Buffer, cell: number) => Access[]} */
const groupTouches = (array, cell) =>
    (array.touches.get(cell) ?? []).filter(access => access.group === shown.group);

/** @type {(array: Buffer, cell: number) => Race[]} */
const stepRaces = (array, cell) =>
    (array.races.get(cell) ??
     []).filter(race => race.second.group === shown.group && race.step === shown.step);

/** @type {(array: Buffer, cell: number, step: number) => boolean} */
const isSpoilt = (array, cell, step) =>
    isWithin(array, stepsOfGroup.get(shown.group)?.[step]?.raced[localArrays.indexOf(array)], cell);

/**
 * A cell is also unset if unset bytes, which the simulator fills with 0xbe, were copied to it.
 * @type {(array: Buffer, cell: number, step: number) => boolean}
 */
const isUnset = (array, cell, step) =>
    !groupTouches(array, cell).some(access => access.kind !== READ && access.step <= step) ||
    /^(be){4,}$/.test(bytesAt(array, snapshot(array, step), cell));

/** @type {(array: Buffer, cell: number) => Look} */
const localLook = (array, cell) => {
    const name = cellName(array, cell);
    if (isStray(array, cell))
        return {label: name, text: `[${cell}]`, marks: ['stray']};
    const [old, value] = [shown.step - 1, shown.step].map(
        step => isSpoilt(array, cell, step) || isUnset(array, cell, step)
                    ? ''
                    : valueAt(array, snapshot(array, step), cell));
    /** @type {Mark[]} */
    const marks = stepRaces(array, cell).length > 0 ? ['raced'] : [];
    if (isSpoilt(array, cell, shown.step))
        marks.push('spoilt');
    else if (value === '' || value !== old)
        marks.push(value === '' ? 'unset' : 'changed');
    const touched = groupTouches(array, cell).some(access => access.step === shown.step);
    return {
        label: `${name} ${value}`.trim(),
        text: brief(value),
        note: old !== '' && old !== value ? `(${brief(old)})` : '',
        marks,
        group: touched ? 0 : undefined
    };
};

/** @type {(array: Buffer, cell: number) => void} */
const pickLocalCell = (array, cell) => {
    Object.assign(shown, {array, cell});
    localGrids.forEach(grid => grid.clear());
    localGrids.get(array)?.select(cell);
    const state = isStray(array, cell)                ? outOfRange(array)
                  : isSpoilt(array, cell, shown.step) ? FROM_RACE
                  : isUnset(array, cell, shown.step)
                      ? '? Still unset.'
                      : `Holds ${valueAt(array, snapshot(array, shown.step), cell)}.`;
    const touches = groupTouches(array, cell).filter(access => access.step === shown.step);
    showDetail('local-detail',
               make('h3', '', cellName(array, cell), ' ', make('small', '', 'in this step')),
               make('p', '', state), ...whoTouched(stepRaces(array, cell), touches));
};

/** @param {Step} step */
function placeOfStep({line, arrived}) {
    if (line < 0)
        return 'where the kernel was stopped.';
    if (line === 0)
        return 'at the end of the kernel.';
    const absent =
        arrived < groupSize ? ` Only ${arrived} of ${groupSize} work-items reach it.` : '';
    return `at the barrier on line ${line}.${absent}`;
}

/** @param {number} wanted */
function showStep(wanted) {
    const steps = stepsOfGroup.get(shown.group) ?? [];
    shown.step = Math.max(0, Math.min(wanted, steps.length - 1));
    stepSlider.max = `${steps.length - 1}`;
    stepSlider.value = `${shown.step}`;
    const position = `Step ${shown.step + 1} of ${steps.length}`;
    stepSlider.setAttribute('aria-valuetext', position);
    byId('local-back').setAttribute('aria-disabled', `${shown.step === 0}`);
    byId('local-next').setAttribute('aria-disabled', `${shown.step === steps.length - 1}`);
    localGrids.forEach((grid, array) => grid.paint(cell => localLook(array, cell)));
    const [changed, unset] =
        ['.changed', '.unset'].map(mark => byId('local-grids').querySelectorAll(mark).length);
    const isCutHere = shown.step === steps.length - 1 && steps[shown.step].line > 0 &&
                      trace.cut_groups.includes(shown.group);
    byId('local-caption').textContent =
        `${position}: ${placeOfStep(steps[shown.step])} ` +
        `${counted(changed, 'cell')} changed, ${unset} unset.` +
        (isCutHere ? ' The recording is cut after this barrier.' : '');
    pickLocalCell(shown.array, shown.cell);
}

/** @param {number} group */
function showGroup(group) {
    shown.group = group;
    menu('local-group').value = `${group}`;
    localGrids.clear();
    byId('local-grids').replaceChildren(...localArrays.map(array => {
        const touched = [...array.touches.keys()].filter(cell => groupTouches(array, cell).length);
        const grid = arrayGrid(array, touched, cell => pickLocalCell(array, cell));
        localGrids.set(array, grid);
        return titled(array.name, aboutArray(array), grid);
    }));
    showStep(shown.step);
}

/** The first access out of range, or else the first race, or else a divergent barrier. */
function firstLocalTrouble() {
    const strays =
        accesses.filter(a => a.array.local && isStray(a.array, a.cells[0]))
            .map(({group, step, array, cells}) => ({group, step, array, cell: cells[0]}));
    const races = localArrays.flatMap(
        array => [...array.races].map(
            ([cell, [race]]) => ({group: race.second.group, step: race.step, array, cell})));
    const diverged =
        [...stepsOfGroup]
            .map(([group, steps]) =>
                     ({group, step: steps.findIndex(s => s.line > 0 && s.arrived < groupSize)}))
            .filter(({step}) => step >= 0);
    return [...strays, ...races, ...diverged].find(({group}) => stepsOfGroup.has(group));
}

function drawLocal() {
    if (localArrays.length === 0 || trace.steps.length === 0) {
        const why = localArrays.length === 0 ? 'This kernel uses no local memory.'
                                             : 'The trace was cut before the first barrier.';
        byId('local-body').replaceChildren(make('p', 'caption', why));
        return;
    }
    drawLegend('local-legend', [
        ['changed', 'changed (old value in brackets)'], ['unset', 'still unset'],
        ['raced', 'raced'], ['spoilt', 'value from a race'], ['stray', 'out of range'],
        ['even-group', 'touched in this step'], ['', 'not touched']
    ]);
    shown.group = offer('local-group', [...stepsOfGroup.keys()], groupName);
    byId('local-group')
        .addEventListener('change', () => showGroup(Number(menu('local-group').value)));
    stepSlider.addEventListener('input', () => showStep(Number(stepSlider.value)));
    byId('local-back').addEventListener('click', () => showStep(shown.step - 1));
    byId('local-next').addEventListener('click', () => showStep(shown.step + 1));
    showGroup(Object.assign(shown, firstLocalTrouble()).group);
}
