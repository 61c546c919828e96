# shellcheck shell=bash disable=SC2034
# Sourced by the other scripts: installs what is missing, and builds. Prints only to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${GNET_BUILD:-$root/build}
jobs=$(getconf _NPROCESSORS_ONLN)

build_packages=(gcc libc6-dev make cmake ninja-build pkg-config libxml2-dev libcjson-dev zlib1g-dev libyajl-dev)
test_packages=(libcunit1-dev locales python3)
# The tests that need these are skipped without them.
loadable_packages=(libopen-trace-format2-dev librsvg2-dev)
mpi_packages=(mpich libmpich-dev openmpi-bin libopenmpi-dev gfortran)
picture_packages=(graphviz chromium chromium-driver python3-selenium fonts-liberation texlive-pictures
    texlive-lang-cyrillic jq)

mpi_defaults() {
    update-alternatives --get-selections | grep -E '^mpi(run)? ' || true
}

# install_missing PACKAGE...
# Elsewhere than on Debian and its kin it does nothing, and CMake names what it lacks.
install_missing() {
    command -v apt-get >/dev/null || return 0
    local installed package missing=() as_root=()
    installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
    for package; do
        [[ $'\n'$installed$'\n' == *$'\n'"installed $package"$'\n'* ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    echo "Installing ${missing[*]}"
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "That takes root, and there is no sudo. As root, run: apt-get install ${missing[*]}"
            return 1
        fi
        as_root=(sudo)
    fi
    # One unreachable source makes the update fail, though the packages may all come from the others.
    "${as_root[@]}" apt-get update -qq || true
    local defaults
    defaults=$(mpi_defaults)
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" || return
    # A second MPI library would take the names mpicc and mpirun from the one that is in use.
    [[ -z $defaults || $defaults == "$(mpi_defaults)" ]] ||
        "${as_root[@]}" update-alternatives --set-selections <<<"${defaults// auto / manual }"
} >&2

# install_optional PACKAGE...
# Those that the distribution has, such as no chromium on Ubuntu. Tests that need the others are skipped.
install_optional() {
    local package
    install_missing "$@" && return 0
    [[ -z ${GNET_SKIP_NOTHING:-} ]] || return 1
    for package; do
        install_missing "$package" || echo "Going on without $package"
    done
} >&2

# conda_create PREFIX [OPTION...] PACKAGE...
conda_create() {
    local installer
    for installer in micromamba mamba conda; do
        command -v "$installer" >/dev/null || continue
        "$installer" create --yes --quiet --override-channels --channel conda-forge --prefix "$@" && return 0
    done
    echo "${*: -1} could not be installed from conda-forge, which takes micromamba, mamba or conda."
    return 1
} >&2

# provide_quickjs FOLDER
# The distribution's QuickJS if it is recent enough, else conda-forge's, in FOLDER/quickjs. gnet builds without it.
provide_quickjs() {
    local prefix=$1/quickjs version
    [[ ! -e $prefix/lib/quickjs/libquickjs.a ]] || return 0
    version=$(LC_ALL=C apt-cache policy libquickjs 2>/dev/null | sed -n 's/^ *Candidate: \([0-9]\{4\}\).*/\1/p' || true)
    { ((${version:-0} >= 2025)) && install_missing libquickjs; } ||
        conda_create "$prefix" --no-deps 'quickjs>=2025' ||
        echo "Going on without full JavaScript and OnlineGN models: see docs/javascript.md."
} >&2

# configure FOLDER [CMAKE_OPTION...]
# A folder that was configured before keeps its generator.
configure() {
    local folder=$1 generator=()
    shift
    if [[ ! -e $folder/CMakeCache.txt ]] && command -v ninja >/dev/null; then
        generator=(-G Ninja)
    fi
    provide_quickjs "$folder"
    cmake -S "$root" -B "$folder" "${generator[@]}" "$@"
} >&2
