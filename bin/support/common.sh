# shellcheck shell=bash
# Sourced by the scripts in bin/. It moves to the checkout's root.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

# Where the programs from conda-forge live: ruby-3.4, ruby-4.0 and actionlint.
if [ -w /opt ]; then
  export MUTAGEN_TOOLS="${MUTAGEN_TOOLS:-/opt}"
else
  export MUTAGEN_TOOLS="${MUTAGEN_TOOLS:-$HOME/.local/share/mutagen}"
fi
PATH="$PATH:$HOME/.cargo/bin:$MUTAGEN_TOOLS/actionlint/bin"

# The headers of Ruby 3.4 and later need a newer libclang than Debian 12's default.
if [ -d /usr/lib/llvm-19/lib ]; then
  export LIBCLANG_PATH="${LIBCLANG_PATH:-/usr/lib/llvm-19/lib}"
fi

# The gems that bin/setup lends from Debian to the other Rubies.
lent_gems="$PWD/tmp/lent-gems"

has() { command -v "$1" > /dev/null; }
has_ruby() { [ -x "$MUTAGEN_TOOLS/ruby-$1/bin/ruby" ]; }

step() { printf '\n== %s (at %d s)\n' "$*" "$SECONDS"; }

# with_ruby VERSION COMMAND...
with_ruby() {
  local version=$1
  shift
  PATH="$MUTAGEN_TOOLS/ruby-$version/bin:$PATH" GEM_PATH="$lent_gems:" "$@"
}

# Builds the extension unoptimised. All Rubies share one cargo folder, so only the bindings are built again.
compile_for_tests() {
  MUTAGEN_PROFILE=dev CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$PWD/target}" ruby -S rake compile
}

# Puts back, when the script ends, the extensions that were built before it: theirs may be the optimised ones.
keep_built_extensions() {
  saved_extensions=$(mktemp -d)
  find lib/mutagen -name 'mutagen_ruby.*' | tar -cf "$saved_extensions/built.tar" -T -
  trap 'tar -xf "$saved_extensions/built.tar"; rm -r "$saved_extensions"' EXIT
}
