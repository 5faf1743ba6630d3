#!/bin/sh
# Runs the hook, and builds it first if it is missing or older than its source.
# To ship the plugin without its source, name the built program in hooks.json instead.

root=$(cd "$(dirname "$0")/.." && pwd) || exit 1
hook=$root/target/release/hook

if [ ! -x "$hook" ] || [ -n "$(cd "$root" && find Cargo.toml src vendor -newer "$hook")" ]; then
  # Exit code 1 shows the user the compiler's words, and blocks nothing.
  (cd "$root" && cargo build --quiet --release --target-dir target && touch "$hook") >&2 </dev/null || exit 1
fi
exec "$hook"
