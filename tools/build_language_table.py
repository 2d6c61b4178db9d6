"""Rebuild xlbench/languages/data from qwanqwa, langcodes and python-iso639.

pip install -e '.[tools]' && python tools/build_language_table.py
"""

import csv
import gzip
import re
from collections import defaultdict
from importlib.metadata import distribution, version
from typing import Any

import qq
from langcodes.data_dicts import LANGUAGE_REPLACEMENTS, LIKELY_SUBTAGS, NORMALIZED_MACROLANGUAGES
from language_data import names as cldr
from language_data.registry_parser import parse_registry

from xlbench.languages.languoids import FORMAT, Languoid, fold_name, path_of

Rows = dict[str, dict[str, str]]

PSEUDO_FAMILIES = {
    "arti1236",
    "book1242",
    "mixe1287",
    "pidg1258",
    "sign1238",
    "spee1234",
    "unat1236",
    "uncl1493",
}
# Wikipedia editions that qwanqwa files under another language, or under a group.
EDITION_OWNERS = {"als": "gsw", "arc": "syc", "bh": "bho", "nrm": "nrf"}
# CLDR's likely script for Ancient Greek is the Cypriot syllabary.
SCRIPTS = {"grc": "Grek", "lzh": "Hant"}
SCRIPT_GROUPS = {
    "Aran": "Arabic", "Cyrs": "Cyrillic", "Geok": "Georgian", "Hanb": "Han", "Hira": "Japanese",
    "Hrkt": "Japanese", "Jamo": "Hangul", "Kana": "Japanese", "Kore": "Hangul",
}  # fmt: skip
SCRIPT_WORDS = {
    "simplified": "Hans", "traditional": "Hant", "han": "Hani", "rom": "Latn", "roman": "Latn",
    "romanised": "Latn", "romanized": "Latn",
}  # fmt: skip
# Wikipedia codes and treebank ids that say something else than their first subtag.
CODES = {
    "be-x-old": "bel", "bh": "bho", "map-bms": "bany1247", "no-bokmaal": "nob", "no-nynorsklia": "nno",
    "roa-tara": "nap", "simple": "eng", "zh-classical": "lzh", "ajp-madar": "apc",
}  # fmt: skip
# Editions and treebanks that are not in their language's usual script.
CODE_SCRIPTS = {
    "akk-pisandub": "Latn", "akk-riao": "Latn", "got-proiel": "Latn", "sa-vedic": "Latn", "sr-set": "Latn",
    "zh-gsd": "Hant", "zh-min-nan": "Latn",
}  # fmt: skip
# Names that the sources lack (most are from Universal Dependencies), or give to one of several languages.
NAMES = {
    "Ancient Greek": "grc", "Ancient Hebrew": "hbo", "Aramaic": "aii arc syc", "Assyrian": "aii",
    "Bai": "bca bdj", "Bete": "bet bev byf", "Bokmaal": "nob", "Bokmal": "nob", "Buryat": "bua",
    "Kaapor": "urb", "Karo": "arr btx kxh", "Kiche": "quc", "Komi Permyak": "koi", "Luri": "ldd lrc luz",
    "Maghrebi Arabic French": "arq", "Makua": "lva mgh vmw", "Modern Standard Arabic": "arb",
    "Naija": "pcm", "North Sami": "sme", "Nynorsk": "nno", "Old Church Slavonic": "chu",
    "Old East Slavic": "orv", "Serbian-Croatian": "hbs", "Simple English": "eng", "Syriac": "syc",
    "Teko": "eme", "Western Farsi": "pes", "Western Persian": "pes", "Yupik": "ess esu",
}  # fmt: skip


def iso_table(name: str) -> list[dict[str, str]]:
    path = distribution("python-iso639").locate_file(f"iso639/_data/iso-639-3{name}.tab")
    return list(csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))


ISO = {row["Id"]: row for row in iso_table("") if row["Scope"] != "S"}
RETIRED = {row["Id"]: row for row in iso_table("_Retirements") if row["Id"] not in ISO}
MACROLANGUAGE = {row["I_Id"]: row["M_Id"] for row in iso_table("-macrolanguages") if row["I_Id"] in ISO}


def short_code(iso: str) -> str:
    return ISO.get(iso, {}).get("Part1") or iso


def english_name(iso: str) -> str:
    if ISO[iso]["Part1"] and iso not in ("ben", "hbs", "tgl", "twi"):  # ISO's names are the better known
        return cldr.code_to_names(ISO[iso]["Part1"])["en"]
    return re.sub(r" \((individual language|macrolanguage)\)", "", ISO[iso]["Ref_Name"])


def usual_script(entry: Any, iso: str) -> str:
    """CLDR's likely script, else the only one that the language is known to use."""
    if likely := LIKELY_SUBTAGS.get(short_code(iso)):
        return SCRIPTS.get(iso, likely.split("-")[1])
    used = sorted({script.iso_15924 for script in entry.canonical_scripts or entry.scripts} - {"Brai"})
    related = len({code[:3] for code in used}) == 1  # as Hans and Hant are
    return used[0] if related and not used[0].startswith("Z") else ""


def languoid_row(entry: Any) -> dict[str, str]:
    iso = entry.iso_639_3 or ""
    if RETIRED.get(iso, {}).get("Change_To"):
        iso = ""
    level = entry.level.value if entry.level else "family" if iso in MACROLANGUAGE.values() else "language"
    edition = entry.wikipedia
    row = {
        "id": entry.glottocode or iso,
        "name": english_name(iso) if iso in ISO else entry.name,
        "level": "pseudo-family" if entry.glottocode in PSEUDO_FAMILIES else level,
        "parent": entry.parent and entry.parent.glottocode,
        "iso639_3": iso,
        "macrolanguage": MACROLANGUAGE.get(iso),
        "script": usual_script(entry, iso),
        "latitude": None if entry.latitude is None else round(entry.latitude, 6),
        "longitude": None if entry.longitude is None else round(entry.longitude, 6),
        "speakers": entry.speaker_count,
        "wikipedia": edition and edition.code,
        "wikipedia_articles": edition and edition.article_count,
        "treebank": 1 if any(r.label == "Universal Dependencies" for r in entry.external_resources) else None,
    }
    return {field: "" if row.get(field) is None else str(row[field]) for field in Languoid._fields}


def share_edition(owner: dict[str, str], heir: dict[str, str]) -> None:
    if not heir["wikipedia"]:
        heir.update(wikipedia=owner["wikipedia"], wikipedia_articles=owner["wikipedia_articles"])


def spread_facts(rows: Rows, by_iso: Rows) -> None:
    """The sources keep the size of a standard language on its macrolanguage; give it to the member too."""
    for row in [row for row in rows.values() if row["wikipedia"] in EDITION_OWNERS]:
        share_edition(row, by_iso[EDITION_OWNERS[row["wikipedia"]]])
        row.update(wikipedia="", wikipedia_articles="")
    share_edition(by_iso["tgl"], by_iso["fil"])
    for iso, code in MACROLANGUAGE.items():
        member, macro = by_iso[iso], by_iso[code]
        if short_code(iso) in NORMALIZED_MACROLANGUAGES or iso in ("nob", "cls"):
            macro["dominant"] = member["id"]
            member["script"] = macro["script"] or member["script"]
            member["speakers"] = max(member["speakers"], macro["speakers"], key=lambda n: int(n or -1))
            member["treebank"] = member["treebank"] or macro["treebank"]
            share_edition(macro, member)


def separate_namesakes(rows: Rows) -> None:
    """Families are told apart by name, so no two may share one."""
    seen = set()
    for row in sorted(rows.values(), key=lambda row: (not row["iso639_3"], row["id"])):
        top = row
        while top["parent"]:
            top = rows[top["parent"]]
        if top is row or (top["level"] == "pseudo-family" and row["level"] == "language"):
            if row["name"] in seen and row["id"] != row["iso639_3"]:
                row["name"] += f" ({row['id']})"
            seen.add(row["name"])


def code_table(rows: Rows, by_iso: Rows) -> dict[str, str]:
    """Lower-case codes and tags, each with its languoid and any script that it implies."""
    codes = {row["wikipedia"]: row["id"] for row in rows.values() if len(row["wikipedia"]) > 3}
    codes |= {row["wikipedia"]: row["id"] for row in rows.values() if row["wikipedia"] == "nah"}
    codes |= {iso: row["id"] for iso, row in by_iso.items()}
    codes |= {row[part]: codes[iso] for iso, row in ISO.items() for part in ("Part1", "Part2b") if row[part]}
    for old, row in RETIRED.items():
        while row["Change_To"] in RETIRED:
            row = RETIRED[row["Change_To"]]
        if row["Change_To"]:
            codes.setdefault(old, codes[row["Change_To"]])
    for old, new in LANGUAGE_REPLACEMENTS.items():
        if new in codes and (len(old) == 2 or "-" in old):
            codes.setdefault(old, codes[new])
    codes |= {code: codes.get(meaning, meaning) for code, meaning in CODES.items()}
    for tag, script in CODE_SCRIPTS.items():
        codes[tag] = f"{codes.get(tag) or codes[tag.split('-')[0]]}\t{script}"
    for tag, likely in LIKELY_SUBTAGS.items():  # pa-PK is in Arabic script, pa in Gurmukhi
        language, _, region = tag.partition("-")
        if language in codes and len(region) == 2:
            codes[tag.lower()] = f"{codes[language]}\t{likely.split('-')[1]}"
    return codes


def name_table(entries: list[Any], codes: dict[str, str]) -> dict[str, str]:
    """Folded names, each with every languoid that it means in the most trusted source that has it."""
    official = [
        (row[form], row["Id"]) for row in iso_table("_Name_Index") for form in ("Print_Name", "Inverted_Name")
    ]
    trie = cldr.load_trie(cldr.data_filename("trie/en/name_to_language.marisa"))
    sources = [
        [(name, code) for name, meanings in NAMES.items() for code in meanings.split()],
        [(english_name(iso), iso) for iso in ISO if ISO[iso]["Part1"]],
        official,
        [(re.sub(r" \(.*\)", "", name), code) for name, code in official]
        + [(name, code.decode().lower()) for name, code in trie.items()],
        [(e.name, e.iso_639_3 or e.glottocode) for e in entries if e.is_language or e.iso_639_3 in ISO],
    ]
    known = codes | {entry.glottocode: entry.glottocode for entry in entries if entry.glottocode}
    names: dict[str, str] = {}
    for source in sources:
        meanings = defaultdict(set)
        for name, code in source:
            if code in known and fold_name(name):
                meanings[fold_name(name)].add(known[code].split("\t")[0])
        names = {name: " ".join(sorted(ids)) for name, ids in meanings.items()} | names
    return names


def subtag_table() -> dict[str, str]:
    """What may follow a language in a label: a script (with its code and group), region or variant."""
    subtags, words = {}, {}
    for record in parse_registry():
        kind, code = record.get("Type"), record.get("Subtag", "..")
        if kind not in ("script", "region", "variant") or ".." in code:
            continue
        names = [re.sub(r" \(.*", "", name) for name in record["Description"]]
        meaning = kind
        if kind == "script":
            unwritten = code.startswith("Z") and code != "Zanb"
            meaning = f"script\t{code}\t{'' if unwritten else SCRIPT_GROUPS.get(code, names[0])}"
        subtags[code.lower()] = meaning
        if kind != "variant":
            words |= {fold_name(name): meaning for name in record["Description"] if "(" not in name}
    return words | {word: subtags[code.lower()] for word, code in SCRIPT_WORDS.items()} | subtags


def write(name: str, rows: dict[str, str]) -> None:
    packages = ("qwanqwa", "langcodes", "language-data", "python-iso639")
    header = FORMAT + "\t" + ", ".join(f"{package} {version(package)}" for package in packages)
    text = "\n".join([header, *(f"{key}\t{rest}" for key, rest in sorted(rows.items()))])
    path_of(name).write_bytes(gzip.compress(text.encode(), mtime=0))
    print(f"{name}: {len(rows):,} rows, {path_of(name).stat().st_size:,} bytes")


def main() -> None:
    entries = [e for e in qq.Database.load().all_languoids if e.glottocode or e.iso_639_3 in ISO]
    rows = {row["id"]: row for row in map(languoid_row, entries)}
    by_iso = {row["iso639_3"]: row for row in rows.values() if row["iso639_3"]}
    for iso in ISO.keys() - by_iso.keys():  # newer than qwanqwa's copy of the standard
        facts = {"id": iso, "name": english_name(iso), "level": "language", "iso639_3": iso}
        facts["macrolanguage"] = MACROLANGUAGE.get(iso, "")
        rows[iso] = by_iso[iso] = dict.fromkeys(Languoid._fields, "") | facts
    spread_facts(rows, by_iso)
    separate_namesakes(rows)
    codes = code_table(rows, by_iso)
    members = defaultdict(list)
    for iso in sorted(MACROLANGUAGE, key=lambda iso: (-int(by_iso[iso]["speakers"] or 0), iso)):
        members[MACROLANGUAGE[iso]].append(by_iso[iso]["id"])

    write(
        "languoids", {id: "\t".join(row[field] for field in Languoid._fields[1:]) for id, row in rows.items()}
    )
    write("codes", codes)
    write("names", name_table(entries, codes))
    write("subtags", subtag_table())
    write("members", {code: " ".join(ids) for code, ids in members.items()})


if __name__ == "__main__":
    main()
