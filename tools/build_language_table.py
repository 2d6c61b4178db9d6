"""Rebuild xlbench/languages/data from qwanqwa, langcodes, python-iso639 and wordfreq.

pip install -e '.[tools]' && python tools/build_language_table.py
"""

import csv
import gzip
import html
import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable
from importlib.metadata import distribution, version
from typing import Any

import qq
from langcodes.data_dicts import LANGUAGE_REPLACEMENTS, LIKELY_SUBTAGS, NORMALIZED_MACROLANGUAGES
from language_data import names as cldr
from language_data.registry_parser import parse_registry
from wordfreq import top_n_list, zipf_frequency

from xlbench.languages.languoids import FORMAT, Languoid, fold_name, in_any_order, path_of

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
    "Hawaiian Creole": "hwc", "Hawaiian Creole English": "hwc",
    "Kaapor": "urb", "Karo": "arr btx kxh", "Kiche": "quc", "Komi Permyak": "koi", "Luri": "ldd lrc luz",
    "Maghrebi Arabic French": "arq", "Makua": "lva mgh vmw", "Modern Standard Arabic": "arb",
    "Naija": "pcm", "North Sami": "sme", "Nynorsk": "nno", "Old Church Slavonic": "chu",
    "Old East Slavic": "orv", "Serbian-Croatian": "hbs", "Simple English": "eng", "Syriac": "syc",
    "Teko": "eme", "Western Farsi": "pes", "Western Persian": "pes", "Yupik": "ess esu",
}  # fmt: skip
# Names in wide use that the sources lack.
ALIASES = {"Harar Oromo": "hae", "Mountain Arapesh": "ape"}
# Words of result files that are rare in other English text.
JARGON = """
    adapter alpaca aya belebele bert bertscore bleu bleurt bloomz chrf ckpt config dataset deberta devtest
    electra eval finetune finetuned flan flores gemma lemma lemmas logits lora mbart mbert mistral mixtral
    mmlu mono multi ndcg nllb olmo param params perplexity pretrain pretrained qwen rmse roberta sacrebleu
    spbleu stderr stdev tatoeba tokenizer tydi unlabeled unnamed upos vicuna vocab wandb warmup wikiann xlmr
    xnli xpos xquad
"""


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


def successor_table(codes: dict[str, str]) -> dict[str, str]:
    """Retired codes, each with the languoids that took its place."""

    def heirs(code: str) -> list[str]:
        if code not in RETIRED:
            return [codes[code]] if code in codes else []
        row = RETIRED[code]
        named = [row["Change_To"]] if row["Change_To"] else re.findall(r"\[([a-z]{3})\]", row["Ret_Remedy"])
        return list(dict.fromkeys(id for heir in named if heir != code for id in heirs(heir)))

    current = {row["Part1"] for row in ISO.values()} | {"bh"}
    short = {old: codes[old] for old in LANGUAGE_REPLACEMENTS if len(old) == 2 and old not in current}
    return short | {code: " ".join(heirs(code)) for code in RETIRED if heirs(code)}


def place_split_languages(rows: Rows, by_iso: Rows, successors: dict[str, str]) -> None:
    """Glottolog drops a language that was split from its tree. It belongs where its successors meet."""

    def lineage(id: str) -> list[str]:
        parent = rows[id]["parent"]
        return [*lineage(parent), parent] if parent else []

    for code, ids in successors.items():
        row = by_iso.get(code)
        if row and lineage(row["id"])[:1] in ([], ["book1242"]):
            paths = [path for path in map(lineage, ids.split()) if path and path[0] not in PSEUDO_FAMILIES]
            shared = [level[0] for level in zip(*paths, strict=False) if len(set(level)) == 1]
            if shared and row["id"] not in shared and rows[shared[-1]]["level"] == "family":
                row["parent"] = shared[-1]


def country_table(codes: dict[str, str]) -> dict[str, str]:
    """Each country's main language."""
    likely = {
        tag[4:]: full.split("-")[0]
        for tag, full in LIKELY_SUBTAGS.items()
        if re.fullmatch("und-[A-Z]{2}", tag)
    }
    likely = dict.fromkeys(["AU", "GB", "NZ", "US"], "en") | likely  # CLDR leaves out its default, English
    return {country.lower(): codes[code] for country, code in likely.items() if code in codes}


def most_trusted(sources: Iterable[Iterable[tuple[str, str]]]) -> dict[str, str]:
    """Each name with every languoid that it means in the first source that has it."""
    names: dict[str, str] = {}
    for source in sources:
        meanings = defaultdict(set)
        for name, id in source:
            meanings[name].add(id)
        names = {name: " ".join(sorted(ids)) for name, ids in meanings.items() if name} | names
    return names


def is_ordinary(word: str) -> bool:
    return word.isascii() and (
        zipf_frequency(word, "en") >= 2.8 or word in JARGON.split() or not word.isalpha()
    )


def other_names(entry: Any, archive: zipfile.ZipFile) -> list[str]:
    """Its other names in English and in itself, and the title of its article in the English Wikipedia."""
    file = f"{entry.id}.json"
    listed = json.loads(archive.read(file)) if file in archive.NameToInfo else []
    titles = [link.code for link in entry.external_resources if link.label == "English Wikipedia"]
    found = [html.unescape(name["name"]) for name in listed if name["bcp_47_code"] in ("en", entry.bcp_47)]
    return [re.sub(" language$", "", name) for name in found + titles]


def wals_style(rows: Rows, in_wals: set[str]) -> Iterable[tuple[str, str]]:
    """WALS names a dialect by its place and its language, as in Mixtec (Chalcatongo)."""
    for id, row in rows.items():
        language = row
        while language["level"] == "dialect" and language["parent"]:
            language = rows[language["parent"]]
        place, kind = row["name"].split()[-1], language["name"].split()[-1]
        if language is not row and in_wals & {id, language["id"]} and not is_ordinary(fold_name(place)):
            yield from [(f"{place} {kind}", id)] if place != kind else []


def alias_table(entries: list[Any], rows: Rows, names: dict[str, str]) -> dict[str, str]:
    """Names with their words sorted: the usual ones, languages' own, then others that are safe to accept."""
    archive = zipfile.ZipFile(str(distribution("qwanqwa").locate_file("qq/data/names.zip")))
    by_id = {entry.glottocode or entry.iso_639_3: entry for entry in entries}
    in_wals = {id for id, entry in by_id.items() if any(r.label == "WALS" for r in entry.external_resources)}
    in_wals -= {id for id, row in rows.items() if "family" in row["level"]}
    languages = {id: e for id, e in by_id.items() if e.is_language or e.iso_639_3 in ISO or id in in_wals}
    large = {id for id in languages if int(rows[id]["wikipedia_articles"] or 0) > 10_000}
    short = {
        ISO[e.iso_639_3]["Part1"]: id for id, e in languages.items() if ISO.get(e.iso_639_3, {}).get("Part1")
    }
    bearers = defaultdict(set)  # of each word of the usual names
    for name, ids in names.items():
        for word in name.split():
            bearers[word].update(rows[id]["dominant"] or id for id in ids.split())

    def distinctive(name: str, id: str) -> bool:
        words = fold_name(name).split()
        if len(words) == 1 and words[0].isascii():  # Sorbian, say, is no one language's
            long_enough = len(words[0]) > (3 if id in in_wals else 4)
            return long_enough and not is_ordinary(words[0]) and len(bearers.get(words[0], set()) - {id}) < 1
        whole = [set(names.get(word, "").split()) & large for word in words]
        if all(whole) and set().union(*whole) != {id}:  # a pair, such as Hindi-Urdu
            return False
        return len(name) > 1 and any(
            own or not is_ordinary(word) for word, own in zip(words, whole, strict=True)
        )

    own = [(cldr.code_to_names(code).get(code, ""), id) for code, id in short.items()]
    own += [(entry.endonym, id) for id, entry in languages.items() if entry.endonym]
    glottolog = [(entry.name, id) for id, entry in languages.items()]
    others = [(name, id) for id, entry in languages.items() for name in other_names(entry, archive)]
    dialects = [(e.name, id) for id, e in by_id.items() if rows[id]["level"] == "dialect" and " " in e.name]
    dialects += wals_style(rows, in_wals)
    # WALS often goes by the one word of a name that no other language has: Khalkha for Khalkha Mongolian.
    parts = most_trusted(
        [[(word, id) for name, id in glottolog + others if id in in_wals for word in fold_name(name).split()]]
    )
    rare = {
        word: id
        for word, id in parts.items()
        if len(word) > 5 and word.isalpha() and zipf_frequency(word, "en") < 2
    }
    sources = [
        [(name, id) for name, ids in names.items() if " " in name for id in ids.split()],
        [(name, next(id for id in rows if rows[id]["iso639_3"] == code)) for name, code in ALIASES.items()],
        [(name, id) for name, id in own if distinctive(name, id) or (id in large and len(name) > 3)],
        *(
            [(name, id) for name, id in source if distinctive(name, id)]
            for source in (glottolog, others, dialects)
        ),
        [(word, id) for word, id in rare.items() if id in in_wals and distinctive(word, id)],
    ]
    aliases = most_trusted([(in_any_order(name), id) for name, id in source] for source in sources)
    return {name: ids for name, ids in aliases.items() if name not in names}


def ordinary_table(names: Iterable[str], known: dict[str, str]) -> dict[str, str]:
    """Words that say nothing about which language is meant, and so get no suggestion."""
    common = [word for word in top_n_list("en", 6_000) if word.isascii() and word.isalpha()]
    in_names = {
        word
        for name in names
        for word in name.split()
        if word.isalpha() and zipf_frequency(word, "en") >= 3.3
    }
    words = {*common, *in_names, *JARGON.split()}
    places = {word for word in in_names if re.search("...(ian|ean|can|ese|ish)$", word)}  # Algerian
    return dict.fromkeys(words - places - known.keys(), "")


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
    return most_trusted(
        [(fold_name(name), known[code].split("\t")[0]) for name, code in source if code in known]
        for source in sources
    )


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
    packages = ("qwanqwa", "langcodes", "language-data", "python-iso639", "wordfreq")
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
    codes = code_table(rows, by_iso)
    successors = successor_table(codes)
    place_split_languages(rows, by_iso, successors)
    separate_namesakes(rows)
    members = defaultdict(list)
    for iso in sorted(MACROLANGUAGE, key=lambda iso: (-int(by_iso[iso]["speakers"] or 0), iso)):
        members[MACROLANGUAGE[iso]].append(by_iso[iso]["id"])

    write(
        "languoids", {id: "\t".join(row[field] for field in Languoid._fields[1:]) for id, row in rows.items()}
    )
    write("codes", codes)
    write("names", names := name_table(entries, codes))
    write("aliases", aliases := alias_table(entries, rows, names))
    write("ordinary", ordinary_table([*names, *aliases], names))
    write("countries", country_table(codes))
    write("successors", successors)
    write("subtags", subtag_table())
    write("members", {code: " ".join(ids) for code, ids in members.items()})


if __name__ == "__main__":
    main()
