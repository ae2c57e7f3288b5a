#!/usr/bin/env bash
# Uses an installed AutoOpt as a person would. It needs no Python.
# usage: smoke.sh FOLDER   (the folder that holds autoopt and autoopt-desktop)
set -euo pipefail
programs=$(cd "$1" && pwd)
scratch=$(mktemp -d)
trap 'cd / && rm -rf "$scratch"' EXIT
cd "$scratch"

expect() {
    local pattern=$1 output
    shift
    if output=$("$programs/autoopt" "$@") && grep -Eq -- "$pattern" <<<"$output"; then
        echo "ok: autoopt $*"
    else
        printf 'FAILED: autoopt %s\nexpected %s in:\n%s\n' "$*" "$pattern" "$output" >&2
        exit 1
    fi
}

expect 'workshop.png' examples .
expect 'optimum is 1050,' solve workshop.png
expect 'optimum is 300,' solve bakery.txt
expect '"method": "bobd"' solve ripples.tex --method bobd --json
expect '"status": "optimal"' solve ripples.tex --method scip --json
expect '"objective": [-0-9]' solve ripples.tex --method ipopt --json
expect '"status": "pareto"' solve tradeoff.tex --json
expect '"status": "pareto"' solve tradeoff.tex --method ga --json
expect 'optimum is 410,' solve transport.tex --data transport.json --report report.xlsx
expect 'ENDATA' convert shifts.tex --to mps
expect '2 optimal' solve shifts.tex workshop.png --jobs 2 --output summary.csv
expect 'SCIP' doctor
"$programs/autoopt-desktop" workshop.png --screenshot window.png
test -s window.png
echo "ok: the window"
