// Drives headless Chromium through chromedriver. Nothing here knows about any one page.
// @ts-nocheck
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {existsSync, mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {delimiter, join} from 'node:path';
import {pathToFileURL} from 'node:url';

// WebDriver's codes for the keys that have no character.
export const KEYS = {
    tab: '\uE004',
    enter: '\uE007',
    shift: '\uE008',
    control: '\uE009',
    escape: '\uE00C',
    space: '\uE00D',
    pageDown: '\uE00F',
    end: '\uE010',
    home: '\uE011',
    left: '\uE012',
    up: '\uE013',
    right: '\uE014',
    down: '\uE015',
};

const FLAGS = [
    '--headless',
    '--disable-gpu',
    '--disable-quic',
    '--no-first-run',
    '--disable-sync',
    '--disable-background-networking',
    '--disable-component-update',
    ...(process.getuid() === 0 ? ['--no-sandbox'] : []),
];

function onPath(...names) {
    const folders = process.env.PATH.split(delimiter);
    const found = names.flatMap(name => folders.map(folder => join(folder, name))).find(existsSync);
    if (!found)
        throw new Error(`${names[0]} is not on the PATH`);
    return found;
}

// The driver picks a free port, and says which.
function portOf(driver) {
    return new Promise((resolve, reject) => {
        let said = '';
        driver.once('exit', () => reject(new Error(`chromedriver ended early: ${said}`)));
        driver.stdout.on('data', text => {
            const port = /successfully on port (\d+)/.exec(said += text)?.[1];
            if (port)
                resolve(port);
        });
    });
}

// A new folder that the browser can use. Ubuntu's is a snap, which cannot see the shared /tmp.
export function scratchFolder() {
    const parent = existsSync('/snap/bin/chromium') ? process.env.HOME : tmpdir();
    return mkdtempSync(join(parent, 'clkit-browser-'));
}

export class Browser {
    static async start() {
        const browser = new Browser();
        browser.profile = scratchFolder();
        browser.driver = spawn(onPath('chromedriver', 'chromium.chromedriver'), ['--port=0'],
                               {stdio: ['ignore', 'pipe', 'ignore']});
        process.once('exit', () => browser.driver.kill());
        browser.address = `http://127.0.0.1:${await portOf(browser.driver)}/session`;
        const options = {args: [...FLAGS, `--user-data-dir=${browser.profile}`]};
        // A snap's driver starts its own browser.
        if (!existsSync('/snap/bin/chromium'))
            options.binary = onPath('chromium', 'chromium-browser');
        const alwaysMatch = {'goog:chromeOptions': options, 'goog:loggingPrefs': {browser: 'ALL'}};
        const {sessionId} = await browser.send('', {capabilities: {alwaysMatch}});
        browser.address += `/${sessionId}`;
        return browser;
    }

    async send(path, body, method = body ? 'POST' : 'GET') {
        const response = await fetch(this.address + path, {method, body: JSON.stringify(body)});
        const {value} = await response.json();
        if (!response.ok)
            throw new Error(`${path}: ${value.message}`);
        return value;
    }

    async stop() {
        await this.send('', undefined, 'DELETE');
        this.driver.kill();
        await once(this.driver, 'exit');
        rmSync(this.profile, {recursive: true, force: true, maxRetries: 5});
    }

    async open(file, {width = 1280, height = 900, scheme = 'light'} = {}) {
        const emulate = (cmd, params) => this.send('/goog/cdp/execute', {cmd, params});
        await emulate('Emulation.setDeviceMetricsOverride',
                      {width, height, deviceScaleFactor: 1, mobile: false});
        await emulate('Emulation.setEmulatedMedia',
                      {features: [{name: 'prefers-color-scheme', value: scheme}]});
        await this.send('/url', {url: pathToFileURL(file).href});
        // On a busy machine, the driver can answer while the page is still being read.
        await this.run(() => document.readyState === 'complete' ||
                             new Promise(loaded => addEventListener('load', () => loaded(true))));
        await this.settle();
    }

    // Waits until no part of the page says that it is still being drawn.
    settle() {
        return this.run(async () => {
            while (document.querySelector('[aria-busy="true"]'))
                await new Promise(later => setTimeout(later, 10));
        });
    }

    // Leaves for another page, and comes back as the Back button does.
    async leaveAndReturn() {
        await this.send('/url', {url: 'about:blank'});
        await this.send('/back', {});
        await this.settle();
    }

    // Calls a function in the page.
    run(action, ...args) {
        return this.send('/execute/sync', {script: `return (${action})(...arguments)`, args});
    }

    // The visible text of all that match, with white space as single spaces.
    texts(selector) {
        return this.run(s => [...document.querySelectorAll(s)].map(
                            element => element.innerText.replace(/\s+/g, ' ').trim()),
                        selector);
    }

    async text(selector) {
        return (await this.texts(selector)).join(' ');
    }

    attributes(selector, name) {
        return this.run((s, n) => [...document.querySelectorAll(s)].map(e => e.getAttribute(n)),
                        selector, name);
    }

    async click(selector) {
        const element = await this.send('/element', {using: 'css selector', value: selector});
        await this.send(`/element/${Object.values(element)[0]}/click`, {});
    }

    // Real key presses, one after another. An array is held down together.
    press(...keys) {
        const actions = keys.map(key => [key].flat())
                            .flatMap(chord => [...chord.map(value => ({type: 'keyDown', value})),
                                               ...chord.map(value => ({type: 'keyUp', value}))]);
        return this.send('/actions', {actions: [{type: 'key', id: 'keyboard', actions}]});
    }

    // What the console has shown since the last call, a breach of the page's policy included.
    async consoleMessages() {
        return (await this.send('/se/log', {type: 'browser'})).map(entry => entry.message);
    }

    async screenshot(file) {
        writeFileSync(file, Buffer.from(await this.send('/screenshot'), 'base64'));
    }
}
