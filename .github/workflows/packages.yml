name: Packages

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-latest
            command: dist/linux-unpacked/albumen
          - os: macos-latest
            command: dist/mac-arm64/Albumen.app/Contents/Resources/bin/albumen
          - os: macos-15-intel
            command: dist/mac/Albumen.app/Contents/Resources/bin/albumen
          - os: windows-latest
            command: dist/win-unpacked/bin/albumen.cmd
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          # The tests of upgrades build the released commit from the history.
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm ci
      # A Debian package must name a home page.
      - run: npm pkg set "homepage=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - run: npm run package
      - name: Back up a folder with the packaged command
        env:
          ALBUMEN: ${{ matrix.command }}
          ALBUMEN_HOME: ${{ runner.temp }}/home
          ALBUMEN_LIBRARY: ${{ runner.temp }}/library
          PHONE: ${{ runner.temp }}/phone
        run: |
          mkdir -p "$PHONE/Camera"
          cp resources/icon.png "$PHONE/Camera"
          touch -t 202001010000 "$PHONE/Camera/icon.png"
          "$ALBUMEN" --folder "$PHONE" link Camera
          "$ALBUMEN" --folder "$PHONE" apply
          cmp resources/icon.png "$ALBUMEN_LIBRARY/Albums/Camera/icon.png"
      - uses: actions/upload-artifact@v4
        with:
          name: albumen-${{ runner.os }}-${{ runner.arch }}
          path: |
            dist/*.deb
            dist/*.tar.gz
            dist/*.dmg
            dist/*.exe
          if-no-files-found: error
          compression-level: 0
