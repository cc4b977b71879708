name: Test and bundle

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Run the linters and every test
        if: runner.os == 'Linux'
        run: python scripts/dev.py check
      # These runners have no OpenGL 3.3, and the window's tests send their input through X11.
      - name: Run the tests that need no display
        if: runner.os != 'Linux'
        run: python scripts/dev.py test tests/model tests/geometry tests/play tests/analysis tests/core/test_determinism.py
      - run: python scripts/dev.py bundle
      - name: Prove a level with the bundle
        run: |
          for program in dist/leveleditor/leveleditor dist/leveleditor.app/Contents/MacOS/leveleditor; do
            if [ -x "$program" ]; then "$program" solve sample_levels/courtyard.json -o proof.json; fi
          done
          test -s proof.json
      # An artifact loses the permission to execute, which tar keeps.
      - run: tar -czf "leveleditor-$RUNNER_OS.tar.gz" -C dist .
      - uses: actions/upload-artifact@v4
        with:
          name: leveleditor-${{ runner.os }}
          path: leveleditor-*.tar.gz
