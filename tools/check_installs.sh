#!/usr/bin/env bash
# Installs the committed xlbench four ways (pip and uv; wheel and git URL) for each Python given,
# makes the environment read-only, and uses it offline, outside the checkout. Needs uv on the path.
#   tools/check_installs.sh python3.11 python3.15
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
cd "$scratch"
git clone --quiet "$checkout" clone
uv build --quiet --wheel --out-dir dist clone

# Root may write anywhere unless it gives up that right.
limited=()
[ "$(id -u)" -ne 0 ] || limited=(setpriv --bounding-set -dac_override --inh-caps -dac_override)
xlbench() {
    env -u XLBENCH_MIRROR -u PYTHONPATH XLBENCH_OFFLINE=1 XLBENCH_CACHE="$scratch/cache" \
        XDG_CACHE_HOME="$scratch/cache" "${limited[@]}" venv/bin/xlbench "$@"
}

for python in "$@"; do
    for installer in pip uv; do
        for source in dist/*.whl "git+file://$checkout"; do
            "$python" -m venv venv
            if [ $installer = pip ]; then
                venv/bin/pip install --quiet --disable-pip-version-check "$source"
            else
                uv pip install --quiet --link-mode copy --python venv/bin/python "$source"
            fi
            chmod -R a-w venv
            xlbench run --protocol loso --format json >run.json
            xlbench recommend Luganda --format json >recommend.json
            grep -q '"method": "tuned-forest-uriel".*"status": "ok"' run.json
            grep -q '"predicted": ' recommend.json
            echo "ok: $("$python" --version), $installer, $source"
            chmod -R u+w venv
            rm -rf venv cache
        done
    done
done
