# Grades the labs that you have started, on each push.
name: Check

on: [push, workflow_dispatch]

permissions:
  contents: read

concurrency:
  group: check-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    container: debian:13
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install the packages
        run: sh scripts/install-packages.sh run
      - id: cache
        uses: actions/cache/restore@v5
        with:
          path: build
          key: clkit-${{ runner.arch }}-${{ hashFiles('VERSION', 'scripts/make/**', 'common/**', 'harness/**', 'grader/**') }}
      - name: Build the grader
        run: sh scripts/build-cached.sh
      # Saved here, since a job that loses points fails and would save nothing at its end.
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v5
        with:
          path: build
          key: ${{ steps.cache.outputs.cache-primary-key }}
      - name: Grade the labs
        run: build/clkit check --started --format github
