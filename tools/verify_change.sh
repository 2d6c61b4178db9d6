#!/usr/bin/env bash
# Checks the leaderboard after the commits since BASE, in an environment that has xlbench. Needs jq.
# It installs only the plugins that those commits concern, so another plugin's fault cannot fail it.
#   tools/verify_change.sh [BASE]
set -euo pipefail
shopt -s nullglob
cd "$(dirname "$0")/.."
base=${1:-HEAD}

mapfile -d '' changed < <(
    git diff -z --name-only --no-renames --diff-filter=d "$base" HEAD -- ':(icase)leaderboard/entries/*.json'
)
wait $! # a failed diff must not pass for an empty one

for project in plugins/*/pyproject.toml; do
    folder=$(dirname "$project")
    named=$(jq --null-input --arg name "${folder#plugins/}" \
        'any(inputs.method.code[].package; ltrimstr("xlbench-") == $name)' "${changed[@]}" </dev/null) || named=false
    # nn-rank is built in, but this package runs its model.
    [[ $folder = plugins/xlbench_models && "${changed[*]}" = *nn-rank* ]] && named=true
    if [ "$named" = true ] || ! git diff --quiet "$base" HEAD -- "$folder"; then
        pip install --constraint constraints.txt "./$folder"
    fi
done
xlbench list plugins --format json |
    jq 'map(select(.error) | "\(.name): \(.error)\n") | if any then add | halt_error(1) else empty end'

xlbench verify --no-rerun

# Copies, because a stale entry passes in a folder and fails when it is named.
sample=$(mktemp -d)
trap 'rm -rf "$sample"' EXIT
installed=$(xlbench list methods --format json | jq --raw-output '.[].name')
pip show --quiet xlbench-models 2>/dev/null || installed=$(grep --invert-match --line-regexp nn-rank <<<"$installed")
for entry in leaderboard/entries/*.json; do
    if grep --quiet --fixed-strings --line-regexp -- "$(jq --raw-output .method.name "$entry")" <<<"$installed"; then
        cp "$entry" "$sample"
    fi
done
xlbench verify --matrix blood-bank --timeout 600 "$sample"

[ ${#changed[@]} -eq 0 ] || xlbench verify --timeout 600 -- "${changed[@]}"
xlbench leaderboard --check
