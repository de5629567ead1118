name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    runs-on: ubuntu-24.04
    container: rust:1-bookworm
    strategy:
      matrix:
        part: [linux, arm, windows, python, site]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: apt-get update -qq && apt-get install -y -qq python3-venv
      - run: .ci/release ${{ matrix.part }}
      - uses: actions/upload-artifact@v4
        with:
          name: download-${{ matrix.part }}
          path: target/dist/*inarow-*
      - if: matrix.part == 'site'
        uses: actions/upload-pages-artifact@v3
        with:
          path: target/site
  macos:
    runs-on: macos-14
    steps:
      - uses: actions/checkout@v4
      - run: .ci/release macos
      - uses: actions/upload-artifact@v4
        with:
          name: download-macos
          path: target/dist/*inarow-*
  publish:
    needs: [build, macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: download-*
          merge-multiple: true
          path: target/dist
      - run: .ci/release checksums
      - run: gh release create "$GITHUB_REF_NAME" target/dist/* --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
  pages:
    needs: publish
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment: github-pages
    steps:
      - uses: actions/deploy-pages@v4
