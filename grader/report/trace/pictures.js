// An image as a picture, beside the grid of its numbers.

const PICTURE_SIDE = 160;
const BRIGHTEST =
    /** @type {Record<string, number>} */ ({float: 1, char: 127, short: 32767, ushort: 65535});

/** @type {(array: Buffer) => number} */
const channelsOf = array => array.shape[2] ?? 1;

/** @type {(array: Buffer, pick: (cell: number) => void) => HTMLCanvasElement} */
const makePicture = (array, pick) => {
    const canvas = document.createElement('canvas');
    canvas.width = array.shape[1];
    canvas.height = Math.ceil(array.drawn / rowWidth(array));
    const zoom = PICTURE_SIDE / Math.max(canvas.width, canvas.height);
    canvas.style.width = `${canvas.width * (zoom > 1 ? Math.floor(zoom) : zoom)}px`;
    canvas.setAttribute('role', 'img');
    canvas.ariaLabel = `${array.name} as a picture`;
    canvas.addEventListener('click', ({offsetX, offsetY}) => {
        const x = Math.floor(offsetX * canvas.width / canvas.clientWidth);
        const y = Math.floor(offsetY * canvas.height / canvas.clientHeight);
        pick((y * canvas.width + x) * channelsOf(array));
    });
    return canvas;
};

/**
 * Alpha is left out, so that only a pixel with no value is clear.
 * @type {(canvas: HTMLCanvasElement, array: Buffer, hexOf: (cell: number) => string) => void}
 */
const paintPicture = (canvas, array, hexOf) => {
    const image = new ImageData(canvas.width, canvas.height);
    const channels = channelsOf(array);
    const scale = 255 / (BRIGHTEST[array.type] ?? 255);
    for (let pixel = 0; pixel < canvas.width * canvas.height; pixel++) {
        const levels = upTo(Math.min(channels, 3)).map(i => hexOf(pixel * channels + i));
        if (levels.includes(''))
            continue;
        const colour = levels.map(hex => scale * Number(decode(array, hex)));
        image.data.set([...upTo(3).map(i => colour[channels === 1 ? 0 : i] ?? 0), 255], 4 * pixel);
    }
    canvas.getContext('2d')?.putImageData(image, 0, 0);
};

/** @type {(array: Buffer, pick: (cell: number) => void) => HTMLElement} */
const finalPictures = (array, pick) => {
    /** @type {(caption: string, hexOf: (cell: number) => string) => HTMLElement} */
    const figure = (caption, hexOf) => {
        const canvas = makePicture(array, pick);
        paintPicture(canvas, array, hexOf);
        return make('figure', '', canvas, make('figcaption', 'how', caption));
    };
    /** @type {(cell: number) => string} */
    const actual = cell =>
        bufferMarks(array, cell).includes('unset') ? '' : bytesAt(array, array.after, cell);
    return make('div', 'pictures', figure('at the end', actual),
                array.expected ? figure('expected', cell => bytesAt(array, array.expected, cell))
                               : '');
};
