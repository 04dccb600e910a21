#!/bin/sh
# record.sh PROGRAM: runs a build of main.cu under NVIDIA's tools, on a GPU. h100.txt is what it printed for the starter.
program=${1:?give the path of a build of main.cu}

show() {
  printf '\n$ %s\n' "$*"
  "$@" 2>&1 | sed -E 's|/[^ ]*/(kernel\.cuh)|\1|; /^\[(New|Thread|Detaching)|libthread_db/d'
}

nvidia-smi --query-gpu=name,driver_version --format=csv,noheader
compute-sanitizer --version | tail -n 1
show "$program"
show compute-sanitizer --show-backtrace device --print-limit 1 --tool memcheck "$program" 20001
for tool in racecheck initcheck synccheck; do
  show compute-sanitizer --show-backtrace device --print-limit 1 --tool "$tool" "$program"
done
show cuda-gdb -q -batch -ex run -ex "x/i \$errorpc" --args "$program" 20000 1
