name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 3 * * 1"

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    # bin/setup installs everything else on Debian 12. `--init` reaps the processes that the fault specs orphan.
    container:
      image: rust:1-bookworm
      options: --init
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: rustup component add clippy rustfmt
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
      - name: Every Ruby, every mutant of the hazard projects, and every way to install
        if: github.event_name == 'schedule'
        run: bin/test-rubies && bin/check-hazards && rake spec:install

  # Debian has no Rails 8, so these gems come from RubyGems.
  rails-8:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: ruby/setup-ruby@v1
        with:
          ruby-version: "3.4"
      - run: sudo apt-get update && sudo apt-get install -y libclang-dev libpq-dev postgresql libmariadb-dev mariadb-server
      - run: gem install --no-document rails --version "~> 8.1.0"
      - run: gem install --no-document --conservative bootsnap combustion factory_bot_rails jbuilder
      - run: gem install --no-document --conservative mysql2 pg rspec rspec-rails sqlite3
      - run: MUTAGEN_PROFILE=dev rake compile
      - run: bin/specs spec/rails
