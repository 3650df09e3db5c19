"""Reading a design together with its ratings, for `fit` and `compare`."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from harmonist import examples
from harmonist.api.read import Reading, is_example, load
from harmonist.data.ratings import Ratings
from harmonist.data.tableaux import Tableaux
from harmonist.errors import choice, error, listed, unused
from harmonist.formats.filters import Where
from harmonist.formats.ratings import Columns, Matcher
from harmonist.formats.survey import Survey
from harmonist.regression.folds import judgment_units


class RatingOptions(Reading, total=False):
    """`ratings` is the survey's export, and the rest say how to read it."""

    ratings: object
    ratings_sheet: str | None
    score: str | None
    participant: str | None
    item: str | None
    group: str | None
    wide: str | None
    where: Where
    scale: str | None
    modulus: str | float | None


class Experiment(NamedTuple):
    data: Tableaux
    ratings: Ratings | None
    account: dict[str, Any] | None
    options: dict[str, Any]
    warnings: list[str]

    @property
    def has_judgments(self) -> bool:
        return self.data.judgments is not None and not np.isnan(self.data.judgments).all()

    def holdout(self, asked: str) -> str:
        """A unit that these judgments allow to be held out."""
        unit = choice(
            "holdout", "sets" if asked == "inputs" else asked, ("participants", "items", "sets")
        )
        if unit not in judgment_units(self.data, self.ratings):
            raise error(f"The data do not have several {unit} to hold out.")
        return unit


def survey_of(source: object, encoding: str | None, sheet: str | None) -> Survey:
    if is_example(source):
        source = examples.example_file(str(source).removeprefix(examples.PREFIX))
    return Survey(source, encoding, sheet)


def load_experiment(source: object, given: RatingOptions) -> Experiment:
    asked: dict[str, Any] = {
        key: given.get(key) for key in Columns._fields if given.get(key) not in (None, [], ())
    }
    ours = {*Columns._fields, "ratings", "ratings_sheet"}
    reading: Any = {key: value for key, value in given.items() if key not in ours}
    if given.get("ratings") is None:
        unused("without --ratings", **asked, ratings_sheet=given.get("ratings_sheet"))
        data = load(source, reading)
        found = Experiment(data, None, None, {}, list(data.warnings))
    else:
        survey = survey_of(given["ratings"], given.get("encoding"), given.get("ratings_sheet"))
        design = load(source, reading, list(filter(None, survey.header)))
        data, ratings, account, notes = Matcher(design, survey, Columns(**asked)).match()
        if design.judgments is not None:
            notes.append("The design's own judgment column was set aside for the ratings.")
        options = {"ratings": survey.source, "scale": "raw", **asked}
        found = Experiment(data, ratings, account, options, [*data.warnings, *notes])
    missing: Any = (
        np.isnan(data.judgments) if data.judgments is not None and found.has_judgments else []
    )
    if unrated := np.flatnonzero(missing).tolist():
        names = listed(f"{data.form(c)} for {data.title(data.owner[c])}" for c in unrated)
        found.warnings.append(f"Left out, for want of ratings: {names}.")
    return found
