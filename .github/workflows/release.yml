# A tag v* publishes a release. Started by hand, this only builds and checks the files.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  binary:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl, file: flank-linux-x86_64 }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl, file: flank-linux-aarch64 }
          - { os: macos-26, target: aarch64-apple-darwin, file: flank-macos-aarch64 }
          - { os: windows-2025, target: x86_64-pc-windows-msvc, file: flank-windows-x86_64.exe, suffix: .exe }
    runs-on: ${{ matrix.os }}
    env:
      RUSTUP_TOOLCHAIN: 1.95.0
      # The musl targets are static as they stand, and macOS allows no static C library.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      TARGET: ${{ matrix.target }}
      FILE: ${{ matrix.file }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - run: cargo build --locked --release --target "$TARGET"
      - run: cp "target/$TARGET/release/flank${{ matrix.suffix }}" "$FILE"
      - name: Check that it plays
        run: printf 'play black f5\ngenmove white\n' | "./$FILE" | grep -E '^= (d6|f4|f6)$'
      - name: Check that it needs no shared library
        if: runner.os == 'Linux'
        run: file "$FILE" | grep -E 'statically linked|static-pie linked'
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.file }}
          path: ${{ matrix.file }}
          if-no-files-found: error

  wheel:
    strategy:
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-26, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      # pyproject.toml asks for the stable ABI, so one wheel serves every later Python.
      - uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: 1.95.0
          manylinux: "2014"
          args: --locked --release --out dist
      - name: Check the module and the command, outside the checkout
        working-directory: ${{ runner.temp }}
        run: |
          python -m pip install "$GITHUB_WORKSPACE"/dist/*-abi3-*.whl
          python -c 'import flank; assert len(flank.Position.parse("f5").legal_moves()) == 3'
          printf 'play black f5\ngenmove white\n' | flank | grep -E '^= (d6|f4|f6)$'
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.os }}
          path: dist/*.whl
          if-no-files-found: error

  c:
    strategy:
      matrix:
        include:
          # A shared library needs the glibc that it was built on, or a later one.
          - { os: ubuntu-22.04, folder: flank-c-linux-x86_64 }
          - { os: ubuntu-22.04-arm, folder: flank-c-linux-aarch64 }
          - { os: macos-26, folder: flank-c-macos-aarch64 }
          - { os: windows-2025, folder: flank-c-windows-x86_64 }
    runs-on: ${{ matrix.os }}
    env:
      RUSTUP_TOOLCHAIN: 1.95.0
      FOLDER: ${{ matrix.folder }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo build --locked --release --package flank-c
      - run: bindings/c/pack.sh target/release "$FOLDER" && tar -czf "$FOLDER.tar.gz" "$FOLDER"
      - name: Check that the example builds and plays
        working-directory: ${{ matrix.folder }}
        run: |
          if [ "$RUNNER_OS" = Windows ]; then
            clang play.c -I include lib/flank_c.dll.lib -o lib/play.exe
          else
            cc play.c -I include -L lib -lflank_c -Wl,-rpath,"$PWD/lib" -o lib/play
          fi
          lib/play | grep '^scores '
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.folder }}
          path: ${{ matrix.folder }}.tar.gz
          if-no-files-found: error

  # The job ci tests both of these.
  wasm:
    runs-on: ubuntu-24.04
    env:
      RUSTUP_TOOLCHAIN: 1.95.0
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown
      - run: node bindings/wasm/build.js && npm pack ./target/npm
      - run: node web/site/build.js flank-site && tar -czf flank-site.tar.gz flank-site
      - uses: actions/upload-artifact@v7
        with:
          name: wasm
          path: |
            flank-othello-*.tgz
            flank-site.tar.gz
          if-no-files-found: error

  publish:
    if: github.event_name == 'push' && github.ref_type == 'tag'
    needs: [ci, binary, wheel, c, wasm]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          path: files
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --generate-notes files/* LICENSE-MIT LICENSE-APACHE
        env:
          GH_TOKEN: ${{ github.token }}
