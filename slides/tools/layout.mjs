// Finds what a class could not read on a deck's slides.

/** @typedef {import('../../tests/report/browser/browser.mjs').Browser} Browser */

// Runs in the page, so it can use nothing outside itself. Sizes are pixels of a 1280 x 720 slide.
function inspectSlides() {
    const SMALLEST_TEXT = 18;
    const SMALLEST_LABEL = 15;
    const SLACK = 2;

    /** @type {(inner: DOMRect, outer: DOMRect) => number} */
    const excess = (inner, outer) => Math.max(outer.left - inner.left, inner.right - outer.right,
                                              outer.top - inner.top, inner.bottom - outer.bottom);
    /** @type {(node: Node) => string} */
    const quote = node => `"${(node.textContent ?? '').trim().replace(/\s+/g, ' ').slice(0, 40)}"`;

    /** @param {HTMLElement} slide */
    function* textProblems(slide) {
        const box = slide.getBoundingClientRect();
        // Content may reach into the margins, but not as far as the page's number.
        const room = new DOMRect(box.x + 32, box.y + 16, box.width - 64, box.height - 52);
        for (const element of slide.querySelectorAll('*')) {
            if (element.getClientRects().length === 0)
                continue;
            const style = getComputedStyle(element);
            const beyond = excess(element.getBoundingClientRect(), room);
            const hasText = [...element.childNodes].some(n => n instanceof Text && n.data.trim());
            if (beyond > SLACK && element.parentElement === slide)
                yield `${quote(element)} overflows by ${Math.round(beyond)} px`;
            else if (element.scrollWidth > element.clientWidth + SLACK &&
                     style.display !== 'inline')
                yield `${quote(element)} is ${
                    element.scrollWidth - element.clientWidth} px too wide`;
            else if (hasText && !element.closest('sub, sup') &&
                     parseFloat(style.fontSize) < SMALLEST_TEXT)
                yield `${quote(element)} is too small to read, at ${style.fontSize}`;
        }
    }

    /**
     * @param {SVGSVGElement} drawing
     * @param {DOMRect} shown
     */
    function* labelProblems(drawing, shown) {
        const {width, height} = drawing.viewBox.baseVal;
        const scale = Math.min(shown.width / width, shown.height / height);
        drawing.style.cssText = `width: ${width}px; height: ${height}px`;
        const labels =
            [...drawing.querySelectorAll('text')].filter(text => text.textContent?.trim());
        for (const label of labels)
            if (excess(label.getBoundingClientRect(), drawing.getBoundingClientRect()) > SLACK)
                yield `the label ${quote(label)} is clipped`;
        const smallest = scale * Math.min(...labels.map(label => {
            const {a, b} = label.getScreenCTM() ?? new DOMMatrix();
            return parseFloat(getComputedStyle(label).fontSize) * Math.hypot(a, b);
        }));
        if (smallest < SMALLEST_LABEL)
            yield `a figure's labels are too small to read, at ${smallest.toFixed(1)} px`;
    }

    // The inside of an <img> cannot be measured, so a copy of the drawing stands in for it.
    /** @param {HTMLImageElement} image */
    function* imageProblems(image) {
        if (image.naturalWidth === 0) {
            yield `the picture "${image.alt}" is broken`;
            return;
        }
        if (!image.alt)
            yield 'a picture has no description';
        if (!image.src.startsWith('data:image/svg'))
            return;
        const bytes = Uint8Array.from(atob(image.src.split(',')[1]), c => c.charCodeAt(0));
        const holder = document.body.appendChild(document.createElement('div'));
        const shadow = holder.attachShadow({mode: 'open'});
        shadow.innerHTML = new TextDecoder().decode(bytes);
        const drawing = shadow.querySelector('svg');
        if (drawing?.hasAttribute('viewBox'))
            yield* labelProblems(drawing, image.getBoundingClientRect());
        else
            yield `the picture "${image.alt}" has no viewBox`;
        holder.remove();
    }

    return [...document.querySelectorAll('section')].flatMap((slide, i) => {
        const inImages =
            [...slide.querySelectorAll('img')].flatMap(image => [...imageProblems(image)]);
        const problems = new Set([...textProblems(slide), ...inImages]);
        return [...problems].map(problem => `slide ${i + 1}: ${problem}`);
    });
}

/**
 * Opens a deck's page with all of its slides in view, at full size, in rows.
 * @param {Browser} browser
 * @param {string} page
 * @param {number} columns
 * @returns {Promise<number>} how many slides there are
 */
export async function openSpread(browser, page, columns) {
    await browser.open(page, {width: 1280, height: 720});
    return browser.run(/** @param {number} perRow */ perRow => {
        const slides = [...document.querySelectorAll('svg[data-marpit-svg]')];
        document.querySelector('.bespoke-marp-osc')?.remove();
        document.querySelector('.bespoke-progress-parent')?.remove();
        document.head.appendChild(document.createElement('style')).textContent =
            `html, body, .bespoke-marp-parent { overflow: visible !important; background: #777 !important }`;
        slides.forEach((slide, i) => slide.setAttribute('style', `
            width: 1280px; height: 720px; opacity: 1; content-visibility: visible; display: block;
            left: ${i % perRow * 1300 + 10}px; top: ${Math.floor(i / perRow) * 740 + 10}px`));
        return slides.length;
    }, columns);
}

/**
 * @param {Browser} browser with a spread open
 * @returns {Promise<string[]>}
 */
export function layoutProblems(browser) {
    return browser.run(inspectSlides);
}
