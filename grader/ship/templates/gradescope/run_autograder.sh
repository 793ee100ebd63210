#!/bin/sh
# Gradescope runs this as root for each submission. Its own time-out drops all results, so there
# is a valid results.json from the first moment, and the grader is ended in good time.
set -u

AUTOGRADER=${AUTOGRADER:-/autograder}
RESULTS=$AUTOGRADER/results/results.json

# Student code runs under other user ids. Where the system has no Landlock, this mode alone keeps
# it from the metadata, the hidden cases and the results.
close_folder() {
    chown "$(id -u)" "$AUTOGRADER" && chmod 700 "$AUTOGRADER"
}

write_fallback() {
    mkdir -p "$AUTOGRADER/results"
    cat >"$RESULTS" <<'END'
{
  "score": 0,
  "output": "THIS IS NOT A GRADE. The grader could not start, through no fault of your code.\nSubmit again, and tell your instructor if this comes back.\n",
  "output_format": "text",
  "extra_data": {"standing": "error"},
  "tests": []
}
END
}

write_fallback
close_folder || exit 0
LEADERBOARD=
HOLD=
# shellcheck source=/dev/null
. "$AUTOGRADER/source/settings.sh"

# Runs end one margin before the time-out. A grader that has not stored its results half a margin
# later is killed.
margin=$((TIMEOUT_SECONDS / 10))
[ "$margin" -ge 20 ] || margin=20
timeout --signal=KILL $((TIMEOUT_SECONDS - margin / 2)) \
    "$AUTOGRADER/source/kit/build/clkit" autograde "$LAB" "$AUTOGRADER/submission" \
    --out "$RESULTS" --deadline $((TIMEOUT_SECONDS - margin)) --memory "$MEMORY_MB" \
    ${LEADERBOARD:+--leaderboard} ${HOLD:+--hold "$HOLD"} ||
    echo "The grader ended with status $?, so this result is not a grade."
exit 0
