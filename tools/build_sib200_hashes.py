"""Rebuild the pinned hashes of SIB-200's text from a checkout of github.com/dadelani/sib-200.

python tools/build_sib200_hashes.py CHECKOUT
"""

import argparse
import hashlib
import json
from pathlib import Path

COMMIT = "593cea88519930f776c1a4a1980b6a35b39dca57"
DESTINATION = Path(__file__).parents[1] / "plugins/xlbench_builtin/features/text/sib200.json"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, help=f"the repository at commit {COMMIT}")
    checkout = parser.parse_args().checkout
    files = sorted(checkout.glob("data/annotated/*/train.tsv"))
    if not files:
        parser.error(f"{checkout} has no data/annotated/*/train.tsv")
    hashes = {file.parent.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in files}
    DESTINATION.write_text(json.dumps({"version": 1, "commit": COMMIT, "sha256": hashes}, indent=1) + "\n")
    print(f"{len(hashes)} hashes in {DESTINATION}")


if __name__ == "__main__":
    main()
