name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  # A gem runs on systems as new as the one that built it, so these are the oldest.
  gem:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y libclang-dev
      - uses: ruby/setup-ruby@v1
        id: ruby-3-1
        with:
          ruby-version: "3.1"
      - uses: ruby/setup-ruby@v1
        id: ruby-3-2
        with:
          ruby-version: "3.2"
      - uses: ruby/setup-ruby@v1
        id: ruby-3-3
        with:
          ruby-version: "3.3"
      - uses: ruby/setup-ruby@v1
        id: ruby-3-4
        with:
          ruby-version: "3.4"
      - uses: ruby/setup-ruby@v1
        id: ruby-4-0
        with:
          ruby-version: "4.0"
      - name: Name the Rubies
        env:
          PREFIXES: ${{ join(steps.*.outputs.ruby-prefix, '/bin/ruby:') }}
        run: echo "RUBIES=$PREFIXES/bin/ruby" >> "$GITHUB_ENV"
      - run: rake build:platform
      - name: Install the gem in each, and judge an example
        run: |
          IFS=: read -ra rubies <<< "$RUBIES"
          gems=("$PWD"/pkg/*.gem)
          cd examples/checkout
          for ruby in "${rubies[@]}"; do
            bin=$(dirname "$ruby")
            "$ruby" "$bin/gem" install --no-document rspec
            "$ruby" "$bin/gem" install --no-document --local "${gems[@]}"
            "$ruby" "$bin/mutagen" run --no-incremental --no-annotations --fail-under 1
          done
      - uses: actions/upload-artifact@v7
        with:
          name: gem-${{ matrix.os }}
          path: pkg/*.gem

  publish:
    needs: gem
    if: github.ref_type == 'tag'
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: ruby/setup-ruby@v1
        with:
          ruby-version: "4.0"
      - run: rake build
      - uses: actions/download-artifact@v8
        with:
          pattern: gem-*
          merge-multiple: true
          path: pkg
      - name: Check that the tag is the gem's version
        run: test -f "pkg/mutagen-${GITHUB_REF_NAME#v}.gem"
      - run: gh release create "$GITHUB_REF_NAME" pkg/*.gem --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
