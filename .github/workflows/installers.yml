name: Installers

on:
  push:
    branches: [main]
  pull_request:
  release:
    types: [published]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        # Addons are packed as installed, so each CPU needs a runner of its own.
        include:
          - runner: macos-15
            app: release/mac-arm64/Frame Companion.app/Contents/MacOS/Frame Companion
          - runner: macos-15-intel
            app: release/mac/Frame Companion.app/Contents/MacOS/Frame Companion
          - runner: windows-2025
            app: release/win-unpacked/Frame Companion.exe
          - runner: ubuntu-24.04
            app: /opt/frame-companion/frame-companion
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          cache: npm
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y libsecret-1-dev xvfb
      - run: npm ci && npx install-electron
      - name: Check the keychain addon, which npm drops silently if it fails to build
        run: node -e "require('keytar')"

      - name: Build the installer
        env:
          CSC_LINK: ${{ github.event_name == 'release' && runner.os == 'macOS' && secrets.MAC_CERTIFICATE || '' }}
          CSC_KEY_PASSWORD: ${{ github.event_name == 'release' && secrets.MAC_CERTIFICATE_PASSWORD || '' }}
          APPLE_ID: ${{ github.event_name == 'release' && secrets.APPLE_ID || '' }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ github.event_name == 'release' && secrets.APPLE_APP_SPECIFIC_PASSWORD || '' }}
          APPLE_TEAM_ID: ${{ github.event_name == 'release' && secrets.APPLE_TEAM_ID || '' }}
          WIN_CSC_LINK: ${{ github.event_name == 'release' && secrets.WINDOWS_CERTIFICATE || '' }}
          WIN_CSC_KEY_PASSWORD: ${{ github.event_name == 'release' && secrets.WINDOWS_CERTIFICATE_PASSWORD || '' }}
        run: |
          # electron-builder takes an empty variable for a path.
          [ -n "$WIN_CSC_LINK" ] || unset WIN_CSC_LINK WIN_CSC_KEY_PASSWORD
          if [ -n "$CSC_LINK" ]; then
            npx electron-builder --publish never
          else
            # Without even an ad-hoc signature, macOS calls a downloaded app damaged.
            unset CSC_LINK CSC_KEY_PASSWORD APPLE_ID APPLE_APP_SPECIFIC_PASSWORD APPLE_TEAM_ID
            CSC_FOR_PULL_REQUEST=true npx electron-builder --publish never -c.mac.identity=-
          fi

      - if: runner.os == 'Linux'
        run: sudo apt-get install -y ./release/*.deb
      - name: Test the packed app in real Electron
        env:
          FRAME_REQUIRE_ELECTRON: "1"
          FRAME_PACKED_APP: ${{ matrix.app }}
        run: ${{ runner.os == 'Linux' && 'xvfb-run --auto-servernum' || '' }} npx vitest run test/desktop test/clients

      - uses: actions/upload-artifact@v6
        with:
          name: installer-${{ matrix.runner }}
          if-no-files-found: error
          path: |
            release/*.dmg
            release/*.exe
            release/*.deb

  attach:
    if: github.event_name == 'release'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: installers
          merge-multiple: true
      - run: gh release upload "$TAG" installers/* --clobber
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          TAG: ${{ github.event.release.tag_name }}
