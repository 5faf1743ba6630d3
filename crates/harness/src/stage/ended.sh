#!/bin/sh
# ended NAME: whether the process whose id is in $LOG/NAME has begun and ended.
[ -s "$LOG/$1" ] && read -r pid <"$LOG/$1" || exit 1
# Nobody may be there to reap an orphan.
! kill -0 "$pid" 2>/dev/null || grep -qs '^State:.Z' "/proc/$pid/status"
