#!/usr/bin/env bash
# gnrun-mpi under a real MPI, on this machine: sweep_on_ranks.sh FOLDER_OF_GNRUN MPIEXEC MODEL
set -euo pipefail
gnrun=$1/gnrun mpiexec=$2 model=$3
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "line $LINENO failed: $BASH_COMMAND" >&2' ERR
cd "$scratch"
# What MPI never frees is not ours to answer for.
export ASAN_OPTIONS=detect_leaks=0

on_ranks() {
    "$mpiexec" -n "$1" "$gnrun-mpi" "${@:2}"
}

queue=(sweep "$model" --vary "servers=1:3,arrivals=0.5,0.9" --set customers=3000 --warm-up 50 --json)
"$gnrun" "${queue[@]}" --runs 20 --threads 1 -o alone.csv >alone.json
for ranks in 1 3; do
    on_ranks "$ranks" "${queue[@]}" --runs 20 --threads 2 -o "$ranks.csv" >ranks.json
    cmp alone.csv "$ranks.csv"
    cmp alone.json ranks.json
done

# Ranks finish what one process began.
"$gnrun" "${queue[@]}" --runs 5 -o begun.csv >/dev/null
on_ranks 2 "${queue[@]}" --runs 20 -o begun.csv >ranks.json
grep -q '"resumed": 30,' ranks.json
cmp alone.csv begun.csv

# The first point fails, on whichever rank.
stencil=(sweep mpi --pattern stencil --vary "ranks=0,16,64" --spread 0.3 --runs 10)
"$gnrun" "${stencil[@]}" -o stencil.csv >/dev/null 2>&1 || (($? == 1))
on_ranks 2 "${stencil[@]}" -o stencil-2.csv >/dev/null 2>&1 || (($? == 1))
cmp stencil.csv stencil-2.csv
(($(grep -c ,failed, stencil.csv) == 10))

# A refusal on rank 0 lets the others go, and is told once.
on_ranks 2 "${stencil[@]}" -o alone.csv 2>refusal || (($? == 1))
(($(grep -c 'alone.csv:1:' refusal) == 1))
cmp alone.csv begun.csv
