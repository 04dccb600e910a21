#!/usr/bin/env bash
# Gradescope runs this for each submission. results.json is rewritten after every exercise, so it holds the marks so far
# if the time runs out.
set -euo pipefail
root=${TW_AUTOGRADER:-/autograder}
options=() seconds=
# shellcheck source=/dev/null
source "$root/source/settings.sh"

umask 022
mkdir -p "$root/results"
chmod go-w "$root/results"
cd "$root/source/tilewright"
timeout "$seconds" build/bin/tw-class grade "$root/submission" "${options[@]}" --out ../marks --user nobody --jobs 1 \
  --results "$root/results/results.json" || [[ $? == 124 ]]
