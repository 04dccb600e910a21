#!/usr/bin/env bash
# grading.sh [STUDENTS [CHAPTER [OPTION...]]]
# Times `./tw grade` on a made-up class, by default 80 students and chapter 09. No two of its files are alike, so none is
# marked for free. One exercise in five is the starter with an edit, and fails; the rest are our solutions with an edit.
# The options go to `./tw grade`. CPU time is counted in full only with `--sandbox off`: bubblewrap hides its children's.
set -euo pipefail
cd -- "${BASH_SOURCE[0]%/*}/../.."
export LC_ALL=C
students=${1:-80} chapter=${2:-09}
class=$(mktemp -d)
trap 'rm -rf "$class"' EXIT

expected=0 count=0
for learner in chapters/"$chapter"_*/*/kernel.{cuh,hpp}; do
  [[ -e $learner ]] || continue
  answers=("$(./tw solution "$learner" --starter)" "$(./tw solution "$learner")")
  count=$((count + 1))
  for ((student = 1; student <= students; ++student)); do
    right=$(((student + count) % 5 != 0))
    expected=$((expected + right))
    file=$class/in/student_$student/$learner
    mkdir -p "${file%/*}"
    printf '%s\nconstexpr int kStudent%d_%d = %d;\n' "${answers[right]}" "$student" "$count" "$student" >"$file"
  done
done

# Builds the simulator and the harness. The timed run starts from no marks, so it includes the trial of our solutions.
./tw grade --chapters "$chapter.1" --seed 1 --out "$class/warm-up"
TIMEFORMAT="$students submissions of chapter $chapter on $(nproc) cores: %0R s, with %0U s of user and %0S s of system CPU time"
time ./tw grade "$class"/in/* --chapters "$chapter" --seed 1 --out "$class/marks" "${@:3}" >/dev/null

passed=$(cat "$class"/marks/students/*/feedback.txt | grep -c ': passed, ')
echo "$passed of $((students * count)) exercises passed, and $expected should have"
((passed == expected))
