name: Newest pi and codegraph

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  latest:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: |
          sudo apt-get update && sudo apt-get install --yes tmux
          # Some tests run in namespaces of their own.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm run test:latest
