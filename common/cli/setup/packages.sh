# shellcheck shell=bash
# Installs the groups of environment.yml from conda-forge, each into .tw/<group>. The caller sets `root`.

tools=${root:?}/.tw
micromamba_url=${TW_MICROMAMBA_URL:-https://github.com/mamba-org/micromamba-releases/releases/download/2.3.3-0/micromamba-linux-64}
micromamba_sha256=9496f94a8b78c536573c93d946ec9bba74bd9ff79ee55aaa4b546e30db8f511b

say() { printf 'tw: %s\n' "$*" >&2; }
has() { command -v "$1" >/dev/null; }

# Stops with one message: the cause, the end of a log if there is one, and the remedy.
fail() {
  say "$1"
  if [[ -s ${3:-} ]]; then grep -v '^\s*$' "$3" | tail -n 8 | cut -c1-200 | sed 's/^/    | /' >&2; fi
  printf '    %s\n' "$2" >&2
  exit 2
}

fetch_micromamba() {
  local part=$tools/micromamba.part log=$tools/download.log download
  local by_hand="install micromamba, mamba or conda on PATH"
  [[ $HOSTTYPE == x86_64 ]] || fail "no conda tool was found, and only the x86-64 one can be fetched." "Please $by_hand."
  if has curl; then
    download=(curl --fail --silent --show-error --location --connect-timeout 20 --speed-time 60 --output "$part")
  elif has wget; then
    download=(wget --no-verbose --timeout=60 --tries=2 --output-document "$part")
  else
    fail "no conda tool was found, nor curl or wget to fetch one." "Install curl, or $by_hand."
  fi
  say "fetching micromamba, to install what this system lacks"
  "${download[@]}" "$micromamba_url" 2>"$log" ||
    fail "could not download $micromamba_url" "Check the network (https_proxy is respected), or $by_hand." "$log"
  if [[ $(sha256sum <"$part") != "$micromamba_sha256  -" ]]; then
    rm -f "$part"
    fail "the download of $micromamba_url has the wrong checksum, and was deleted." "Try again, or $by_hand."
  fi
  chmod +x "$part"
  mv "$part" "$tools/micromamba"
}

run_conda() {
  local tool
  for tool in micromamba mamba conda; do
    if has "$tool"; then
      "$tool" "$@"
      return
    fi
  done
  MAMBA_ROOT_PREFIX=$tools/mamba "$tools/micromamba" "$@"
}

# True if the group was installed before, whatever its versions.
uses_group() { [[ -e $tools/$1.pins ]]; }

# Installs a group unless it is there at the pinned versions. Its .pins file is written last, so an interrupted
# installation is started afresh.
install_group() {
  local group=$1 log=$tools/$1.log packages options=()
  mapfile -t packages < <(sed -n "s/^ *- \([^ ]*\) *# ${group//[^a-z-]/?}\s*\$/\1/p" "$root/environment.yml")
  ((${#packages[@]})) || fail "there is no group of packages called '$group'." \
    "The groups are: $(sed -n 's/^ *- .*# //p' "$root/environment.yml" | uniq | xargs)."
  if uses_group "$group" && [[ -d $tools/$group && $(<"$tools/$group.pins") == "${packages[*]}" ]]; then return; fi

  # These are linked into programs that use the system's C++ library, so they must not bring another.
  case $group in libraries | cublas* | cudnn | cutlass | zip) options=(--no-deps) ;; esac
  has micromamba || has mamba || has conda || [[ -x $tools/micromamba ]] || fetch_micromamba
  say "installing $group from conda-forge into .tw/$group"
  rm -rf "${tools:?}/$group" "$tools/$group.pins"
  run_conda create --yes --prefix "$tools/$group" --override-channels --channel conda-forge "${options[@]}" \
    "${packages[@]}" >"$log" 2>&1 </dev/null ||
    fail "could not install $group from conda-forge; the whole log is $log" \
      "Check the network and the free disk space, then run the command again. For a machine with no network, see docs/cards.md." "$log"
  # This file adds an absolute run path, unquoted: it breaks in a folder with a space, and in a build that is copied.
  if [[ $group == compiler ]]; then rm -f "$tools"/compiler/lib/gcc/*/*/specs; fi
  echo "${packages[*]}" >"$tools/$group.pins"
  # CMake must look again for a library that it did not find.
  if ((${#options[@]})); then rm -f "$root/build/build.ninja"; fi
}
