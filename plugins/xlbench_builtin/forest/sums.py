"""A node's sums for every column."""

import numpy as np

from xlbench import Ints

from .columns import Columns
from .compiling import kernel
from .layout import BATCH, COUNT, FIRST, SCORE, SECOND, WEIGHT, Rows, Workspace


@kernel
def sum_rows(columns: Columns, rows: Rows, work: Workspace, members: Ints, sums: Ints) -> None:
    for plane in range(len(sums)):
        for column in range(sums.shape[1]):
            sums[plane, column] = 0
    terms, by_language = work.terms, work.by_language
    width = columns.codes.shape[1]
    for end in range(2):
        languages = rows.target if end else rows.source
        n_terms = 0
        for row in members:
            language = languages[row]
            terms[n_terms, FIRST] = language
            n_terms += by_language[language, COUNT] == 0
            by_language[language, WEIGHT] += work.draws[row]
            by_language[language, SCORE] += work.draws[row] * work.quantised[row]
            by_language[language, COUNT] += 1
        for term in range(n_terms):
            terms[term, SECOND] = len(by_language)
            for plane in range(3):
                terms[term, plane] = by_language[terms[term, FIRST], plane]
                by_language[terms[term, FIRST], plane] = 0
        _add_terms(columns.codes, terms, n_terms, sums, end * width)
    for term, row in enumerate(members):
        terms[term, WEIGHT] = work.draws[row]
        terms[term, SCORE] = work.draws[row] * work.quantised[row]
        terms[term, COUNT] = 1
        terms[term, FIRST] = rows.source[row]
        terms[term, SECOND] = rows.target[row]
    _add_terms(columns.states, terms, len(members), sums, 2 * width)


@kernel
def _add_terms(table: Ints, terms: Ints, n_terms: int, sums: Ints, offset: int) -> None:
    for plane in range(len(sums)):
        out = sums[plane, offset:]
        for term in range(n_terms):
            first, second, value = table[terms[term, FIRST]], table[terms[term, SECOND]], terms[term, plane]
            for column in range(table.shape[1]):
                out[column] += value * (first[column] != second[column])


@kernel
def subtract(sums: Ints, part: Ints) -> None:
    for plane in range(len(sums)):
        for column in range(sums.shape[1]):
            sums[plane, column] -= part[plane, column]
