name: Test and package

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  system:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - name: Keep line ends as they are
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - name: Install Rust
        run: rustup toolchain install 1.95 --profile minimal --no-self-update && rustup default 1.95
      - name: Test
        run: cargo test --locked
      - name: Build
        run: cargo build --locked --release --features launcher
      - name: Check the demo levels with the built program
        run: target/release/tileprobe check assets/ --fail-on warning
      - name: Pack
        run: bash packaging/pack.sh "$RUNNER_OS"
      - uses: actions/upload-artifact@v4
        with:
          name: tileprobe-${{ runner.os }}
          path: target/packages/*
          if-no-files-found: error
