name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  lint:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: rustup toolchain install stable --profile minimal --component clippy,rustfmt && rustup default stable
      - run: npm run lint

  platform:
    name: ${{ matrix.platform }}, Node ${{ matrix.node }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-24.04, node: 24 }
          - { platform: linux-x64, runner: ubuntu-24.04, node: 20 }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm, node: 24 }
          - { platform: darwin-arm64, runner: macos-15, node: 24 }
          - { platform: darwin-x64, runner: macos-15-intel, node: 24 }
          - { platform: win32-x64, runner: windows-2025, node: 24 }
          - { platform: win32-arm64, runner: windows-11-arm, node: 24 }
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ matrix.node }}
      - uses: oven-sh/setup-bun@v2
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update && sudo apt-get install --yes tmux
          # Some tests run in namespaces of their own.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - if: runner.os == 'macOS'
        run: brew install tmux
      - run: npm ci --ignore-scripts && npm ci --ignore-scripts --prefix __test__/versions
      - run: cargo test --locked
      - if: runner.os == 'Windows'
        run: cargo build --locked --package test-processes
      - run: node scripts/release.mjs build ${{ matrix.platform }}
      # `npm test` would replace these files with a plain build.
      - name: Test the files that will be published
        run: |
          cp -R target/dist/npm/. npm/
          node --test --test-concurrency=2 --test-reporter=spec __test__/*.test.mjs
      - if: matrix.node == 24
        uses: actions/upload-artifact@v7
        with:
          name: build-${{ matrix.platform }}
          path: target/dist/npm
          if-no-files-found: error

  pack:
    needs: [lint, platform]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - uses: actions/download-artifact@v8
        with:
          pattern: build-*
          path: target/dist/npm
          merge-multiple: true
      - run: node scripts/release.mjs pack
      - name: Publish to a local registry, and install from it
        run: npm ci --ignore-scripts && node scripts/release/rehearse.mjs
      - uses: actions/upload-artifact@v7
        with:
          name: tarballs
          path: |
            target/dist/*.tgz
            target/dist/packed.json
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: pack
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      id-token: write # npm's trusted publishing
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      - uses: actions/download-artifact@v8
        with:
          name: tarballs
          path: target/dist
      # `npm stage` came with 11.15.
      - run: npm install --global npm@11
      - run: node scripts/release.mjs stage
