#!/bin/sh
# Runs tests in headless Chromium. Where that cannot be had they are skipped, but not in CI.
#
#     run-browser-tests.sh [FILE...]    by default, those of tests/report/browser/
set -eu

has() {
    for program; do
        ! command -v "$program" >/dev/null 2>&1 || return 0
    done
    return 1
}

# Ubuntu's Chromium is a snap with other names, so the PATH decides and not the list of packages.
is_ready() {
    has chromium chromium-browser && has chromedriver chromium.chromedriver && has node &&
        chromedriver_starts && node -e 'require("node:test"), fetch' 2>/dev/null
}

# Without snapd, Ubuntu's packages leave only a script that asks for it.
chromedriver_starts() {
    { chromedriver --version || chromium.chromedriver --version; } >/dev/null 2>&1
}

is_ready || "$(dirname "$0")/install-packages.sh" browser || true
if is_ready; then
    [ $# -gt 0 ] || set -- tests/report/browser/*.test.mjs
    exec node --test "$@"
fi
echo "The browser tests need Chromium, chromedriver and Node.js 18, and those could not be installed."
[ "${CI-}" != true ] || exit 1
echo "They are skipped."
