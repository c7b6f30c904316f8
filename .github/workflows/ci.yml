name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: .ci/run

  dmg:
    # Apple silicon.
    runs-on: macos-15
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - run: make app
      - uses: actions/upload-artifact@v4
        with:
          name: Wolfdesk.dmg
          path: dist/Wolfdesk.dmg
          if-no-files-found: error
      - name: Run the self-test from the image
        run: |
          hdiutil attach -readonly -nobrowse -mountpoint "$RUNNER_TEMP/image" dist/Wolfdesk.dmg
          env PATH=/usr/bin:/bin "$RUNNER_TEMP/image/Wolfdesk.app/Contents/MacOS/Wolfdesk" doctor
