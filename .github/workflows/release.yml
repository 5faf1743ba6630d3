name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - run: cargo xtask test

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest images, since a Linux binary needs the glibc that it was built with.
          - { platform: linux-x64, runner: ubuntu-22.04 }
          - { platform: linux-arm64, runner: ubuntu-22.04-arm }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: win32-x64, runner: windows-2025, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    steps:
      # The binary embeds the extension and shell templates, which must keep their line ends.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo build --release --locked --package hookrig
      - name: Check that the tag is the version
        run: test "$(target/release/hookrig --version)" = "hookrig ${GITHUB_REF_NAME#v}"
      - name: Run a hook through the engine
        run: |
          target/release/hookrig new "$RUNNER_TEMP/plugin" --lang node
          target/release/hookrig test "$RUNNER_TEMP/plugin"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: target/release/hookrig${{ matrix.suffix }}
          if-no-files-found: error

  draft:
    needs: [test, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: ${{ runner.temp }}/binaries
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo xtask package --binaries "$RUNNER_TEMP/binaries"
      - run: sha256sum -- *.tgz >SHA256SUMS
        working-directory: target/package
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes target/package/*
        env:
          GH_TOKEN: ${{ github.token }}
