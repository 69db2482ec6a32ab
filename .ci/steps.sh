# shellcheck shell=bash
# What .ci/run and .ci/platforms share. Each defines a function `step_NAME` for each step, and then calls `run_steps`.
set -euo pipefail
cd "$(dirname "$0")/.."
# FLIPFAST_CI_WORK names a folder in which downloads and environments are kept for the next run.
if [ -n "${FLIPFAST_CI_WORK:-}" ]; then
    work=$FLIPFAST_CI_WORK
    mkdir -p "$work"
else
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
fi
unset PYTHONDONTWRITEBYTECODE
export FLIPFAST_REQUIRE_NATIVE=1
[ -x "$work/tools/bin/uv" ] || { python3 -m venv "$work/tools" && "$work/tools/bin/pip" install -q uv; }

# Runs the step that the user named ($1), or all the others given if that is empty.
run_steps() {
    local chosen=$1 name started
    shift
    if [ -n "$chosen" ] && [[ " $* " != *" $chosen "* ]]; then
        echo "usage: $0 [STEP], where STEP is one of: $*" >&2
        exit 2
    fi
    for name in ${chosen:-"$@"}; do
        printf '\n== %s\n' "$name"
        started=$SECONDS
        "step_$name"
        echo "== $name passed in $((SECONDS - started)) s"
    done
}

uv() { "$work/tools/bin/uv" --quiet "$@"; }

# Copies the tracked files to the new folder $1, so that a build there finds nothing stale.
fresh_copy() {
    rm -rf "$1" && mkdir "$1"
    git ls-files -z | xargs -0 cp --parents -t "$1"
}

# Installs Debian packages, unless they are all there.
apt_install() {
    dpkg -s "$@" > /dev/null 2>&1 && return
    local sudo=()
    [ "$(id -u)" = 0 ] || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" apt-get install -y -qq --no-install-recommends "$@" > /dev/null
}

# Makes the conda-forge environment $work/$1, unless it is there. The other arguments go to micromamba.
conda_environment() {
    [ -d "$work/$1" ] || micromamba create -q -y -p "$work/$1" -c conda-forge "${@:2}"
}
