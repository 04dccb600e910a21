#!/bin/sh
# reuse-object.sh BUILD COMPILER...: a compiler launcher for a project that has fetched Tilewright. In place of compiling
# the library's kernels a second time, it copies their objects from BUILD. It compiles everything else, the sources of
# tw_kernels itself among them, so the flags and include paths are tried on both C++ and CUDA.
set -eu
build=$1
shift
object='' dependencies='' previous=''
for word; do
  case $previous in
    -o) object=$PWD/$word ;;
    -MF) dependencies=$word ;;
  esac
  previous=$word
done
case $object in
  */tw_kernels.dir/*) ;;
  */tilewright-build/*)
    cp "$build/${object#*/tilewright-build/}" "$object"
    echo "${object#"$PWD"/}:" >"$dependencies"
    exit
    ;;
esac
exec "$@"
