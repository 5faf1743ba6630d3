#!/bin/sh
# await COMMAND…: repeats the command until it succeeds. Giving up fails the case.
deadline=$(($(date +%s) + <<seconds>>))
until "$@"; do
  if [ "$(date +%s)" -gt "$deadline" ]; then
    echo "await gave up on: $*" | tee -a '<<record>>' >&2
    exit 1
  fi
  sleep 0.05
done
