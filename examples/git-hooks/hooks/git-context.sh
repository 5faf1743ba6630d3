#!/bin/sh
# A SessionStart hook. What it prints becomes context for the model.

branch=$(git branch --show-current 2>/dev/null) && [ -n "$branch" ] || exit 0
pushed=$(git log -1 --format=%s "origin/$branch" -- 2>/dev/null) || pushed="nothing yet"
printf 'The branch is %s. The last commit on origin/%s is: %s\n' "$branch" "$branch" "$pushed"
