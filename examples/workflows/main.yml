# Copy to .github/workflows/. Keeps the main branch's test map, from which pull requests and shards start.
name: Mutagen's test map

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  trace:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7

      - uses: ruby/setup-ruby@v1
        with:
          bundler-cache: true

      # Set up the test database here, as in your test workflow.

      # With the last map, only the tests that the new commits affect are run.
      - uses: actions/cache/restore@v5
        with:
          # A cache is found only under the path that it was saved with, so keep this the same in every workflow.
          path: .mutagen_cache.json*
          key: mutagen-map-${{ github.sha }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: mutagen-map-

      - name: Trace the suite
        run: bundle exec mutagen trace

      - uses: actions/cache/save@v5
        with:
          path: .mutagen_cache.json*
          key: mutagen-map-${{ github.sha }}-${{ github.run_id }}-${{ github.run_attempt }}
