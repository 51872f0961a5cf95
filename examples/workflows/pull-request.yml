# Copy to .github/workflows/. Judges the lines that a pull request changes, and annotates the survivors.
name: Mutation tests

on: pull_request

permissions:
  contents: read

concurrency:
  group: mutagen-${{ github.ref }}
  cancel-in-progress: true

jobs:
  mutagen:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          # The default is a merge with the base branch, whose line numbers are not those that annotations need.
          ref: ${{ github.event.pull_request.head.sha }}
          # --since needs the merge base, which a shallow clone lacks.
          fetch-depth: 0

      - uses: ruby/setup-ruby@v1
        with:
          bundler-cache: true

      # Set up the test database here, as in your test workflow.

      - name: Find where the branch started
        id: base
        env:
          BASE: ${{ github.base_ref }}
        run: |
          commit=$(git merge-base "origin/$BASE" HEAD)
          echo "commit=$commit" >> "$GITHUB_OUTPUT"

      # This pull request's last cache, or else the map that main.yml made of that commit, or else its newest.
      - uses: actions/cache/restore@v5
        with:
          path: .mutagen_cache.json*
          key: mutagen-pull-request-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: |
            mutagen-pull-request-
            mutagen-map-${{ steps.base.outputs.commit }}-
            mutagen-map-

      - name: Judge the changed lines
        env:
          BASE: ${{ github.base_ref }}
        run: bundle exec mutagen run --since "origin/$BASE"

      # A failed gate or a cancelled run still leaves verdicts worth keeping.
      - uses: actions/cache/save@v5
        if: always()
        with:
          path: .mutagen_cache.json*
          key: mutagen-pull-request-${{ github.run_id }}-${{ github.run_attempt }}

      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: mutagen-report
          path: mutagen-results/report.*
          overwrite: true
