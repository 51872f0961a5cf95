# Copy to .github/workflows/. Judges the whole project in shards, and applies the gate once to the merged report.
name: Nightly mutation tests

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        # For more shards, extend this list.
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7

      - uses: ruby/setup-ruby@v1
        with:
          bundler-cache: true

      # Set up the test database here, as in your test workflow.

      # This shard's last cache, or else the map that main.yml made.
      - uses: actions/cache/restore@v5
        with:
          path: .mutagen_cache.json*
          key: mutagen-${{ matrix.shard }}-of-${{ strategy.job-total }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: |
            mutagen-${{ matrix.shard }}-of-${{ strategy.job-total }}-
            mutagen-map-

      # The gate and the annotations are left to the merge.
      - name: Judge one shard
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: bundle exec mutagen run --shard "$SHARD" --fail-under 0 --no-baseline --no-annotations

      # A run that was cut short resumes from its cache.
      - uses: actions/cache/save@v5
        if: always()
        with:
          path: .mutagen_cache.json*
          key: mutagen-${{ matrix.shard }}-of-${{ strategy.job-total }}-${{ github.run_id }}-${{ github.run_attempt }}

      - uses: actions/upload-artifact@v7
        with:
          name: mutagen-shard-${{ matrix.shard }}
          path: mutagen-results/shard-*.json
          if-no-files-found: error
          overwrite: true

  merge:
    needs: shard
    # It runs after a failed shard too, to name the one that is missing.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7

      - uses: ruby/setup-ruby@v1
        with:
          bundler-cache: true

      - uses: actions/download-artifact@v8
        with:
          pattern: mutagen-shard-*
          path: mutagen-shards

      - name: Merge the shards and apply the gate
        run: bundle exec mutagen merge mutagen-shards

      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: mutagen-report
          path: mutagen-results/report.*
          overwrite: true
