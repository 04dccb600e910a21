#!/usr/bin/env bash
# Gradescope runs this once, as root and with a network, to make the image in which every submission is marked.
set -euo pipefail
source=${TW_AUTOGRADER:-/autograder}/source
options=()
# shellcheck source=/dev/null
source "$source/settings.sh"

if ! command -v curl >/dev/null && ! command -v wget >/dev/null; then
  apt-get update
  apt-get install --yes ca-certificates curl
fi

# bubblewrap cannot work in Gradescope's container, so submissions run as nobody, who may read only the tools.
umask 022
cd "$source/tilewright"
mkdir -p ../marks
chmod go= chapters common solutions ../marks ../settings.sh

# Installs the tools, builds the simulator and tries our solutions. The image's builder may show more cores than it has
# memory for.
CMAKE_BUILD_PARALLEL_LEVEL=2 bash tw grade "${options[@]}" --out ../marks --user nobody --jobs 1
