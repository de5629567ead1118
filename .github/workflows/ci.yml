name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-24.04
    # Debian has the browsers and compilers that the tests use as plain packages.
    container: rust:1-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: apt-get update -qq && apt-get install -y -qq python3-venv python3-dev
      - run: rustup component add clippy rustfmt && rustup target add wasm32-unknown-unknown
      # The public test sets are not in the repository.
      - run: .ci/run --without-public-sets
