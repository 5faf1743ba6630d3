#!/bin/sh
# A PreToolUse guard. The call arrives as JSON on stdin; exit 2 stops it, and the model reads stderr.
#
# It knows the usual spellings (--force, --force-with-lease, -f, +branch). A text search is no
# defence against a command that is written to get past it.

if grep -Eq 'git [^;&|"]*push( [^;&|"]*)? (--force|-[a-z]*f[a-z]*[^a-z]|\+[^ ])'; then
  echo "Force pushes are not allowed here: they rewrite shared history. Push to a new branch." >&2
  exit 2
fi
