#!/usr/bin/env bash
# install.sh PYTHON CHECKOUT LIBRARY FOLDER: makes a wheel around LIBRARY, and installs it in FOLDER/site.
set -euo pipefail
python=$1 checkout=$2 library=$3 folder=$4
rm -rf "$folder/wheels" "$folder/site"
offline=(--quiet --no-index --no-deps --no-cache-dir --disable-pip-version-check)
"$python" -m pip wheel "${offline[@]}" --no-build-isolation --wheel-dir "$folder/wheels" \
  --config-settings "cmake.define.TW_LIBRARY=$library" "$checkout"
"$python" -m pip install "${offline[@]}" --root-user-action ignore --target "$folder/site" "$folder"/wheels/*.whl
