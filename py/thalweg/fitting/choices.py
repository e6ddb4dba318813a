"""The page's choice of a fit's columns, model and options, and the scene that holds the fit.

`asked` is what the visitor has just chosen: a `template` with `x` and `y`, a typed `model` with its
`names`, a model to `keep` on a new table, `sigma` or `options`. `present` is the scene's fit.
"""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from thalweg.basics.inputs import InputError
from thalweg.constraints.reading import region_of
from thalweg.fitting.error_bars import sigma_column
from thalweg.fitting.fit import Fit
from thalweg.fitting.line import SAMPLE_X, SAMPLE_Y
from thalweg.fitting.losses import LOSSES
from thalweg.fitting.observed import has_two_classes, two_values, usual_loss
from thalweg.fitting.rows import Columns, Rows
from thalweg.fitting.templates import LINE, LOGISTIC, templates
from thalweg.formulas.models import Model
from thalweg.problems import datasets, from_spec
from thalweg.problems.labels import Label
from thalweg.problems.menu import spelled_out

if TYPE_CHECKING:
    from thalweg.data.table import Table


class Offer:
    """A table's columns, and the models that the page offers for them."""

    def __init__(
        self, values: Sequence[Any], labels: Sequence[object], idle: Sequence[int] = ()
    ) -> None:
        """`idle` lists the columns that are constant, or are row numbers, IDs or notes."""
        self.columns = Columns(values, labels)
        self.names = list(self.columns.names)
        """The table's own columns. A model can also use the indicators among `columns`."""
        if any(not getattr(column, "numeric", True) for column in values):
            self.columns.add_indicators()
        self._is_numeric = [getattr(column, "numeric", True) for column in values]
        self._idle = {self.names[at] for at in idle}

    @classmethod
    def of_scene(cls, landscape: Mapping[str, Any]) -> "Offer":
        """Take the columns that a fit or a line fit holds."""
        spec = spelled_out(landscape)
        values = spec.get("data") or [spec.get("x") or SAMPLE_X, spec.get("y") or SAMPLE_Y]
        labels = spec.get("columns") or ["x", "y"]
        offer = cls([np.array(column, dtype=float) for column in values], labels)
        offer._idle = {spec.get("sigma", "")}
        return offer

    @property
    def measured(self) -> list[str]:
        """The usable columns that are not idle."""
        return [name for name in self.usable if name not in self._idle]

    @cached_property
    def two_valued(self) -> list[str]:
        """The columns with just two values, which can be class labels."""
        return [name for name in self.names if self._has_two_values(name)]

    def _has_two_values(self, name: str) -> bool:
        try:
            values = self.columns.read(name)[1]
        except InputError:  # It is refused, or asked about, once a model uses it.
            return False
        known = values[~np.isnan(values)]
        return known.size > 2 and bool(two_values(known))

    @cached_property
    def usable(self) -> list[str]:
        """The columns of numbers, dates or two words."""
        kinds = zip(self.names, self._is_numeric, strict=True)
        return [name for name, is_numeric in kinds if is_numeric or name in self.two_valued]

    def templates(self, x: str, y: str) -> dict[str, str]:
        """Write the usual models for a feature and a target."""
        labels = [name for name in self.two_valued if name == y or name not in self._idle]
        # The intercept stands for each category's first word, whose column would repeat it.
        made = self.columns.indicators.items()
        groups = [name for text, names in made if text not in self._idle for name in names[1:]]
        return templates(x, y, [*self.measured, *groups], labels, self.columns.names)

    def first_model(self, x: str, y: str) -> str:
        """Return the default model: a line, or a logistic model if y holds two words."""
        is_words = not self._is_numeric[self.names.index(y)]
        return self.templates(x, y)[LOGISTIC if is_words else LINE]

    def slips(self, model: Model) -> list[str]:
        """Return a warning for each parameter that looks like a misspelled, unused column."""
        unused = {n.lower(): n for n in self.names if n not in model.features + model.targets}
        return [
            f"{name} is no column, so it is fitted as a parameter. Did you mean {unused[alike]}?"
            for name in model.parameters
            if len(name) > 2
            for alike in get_close_matches(name.lower(), unused, n=1, cutoff=0.7)
        ]

    def rows(self, model: Model, sigma: str | None) -> Rows:
        """Read the columns that a model uses, and its error bars."""
        return Rows.of(self.columns, [*model.features, *model.targets, *filter(None, [sigma])], 0.0)

    def possible_bars(self, model: Model) -> list[str]:
        """List the columns that could hold a model's error bars."""
        kinds = zip(self.names, self._is_numeric, strict=True)
        used = model.features + model.targets
        spare = [name for name, is_numeric in kinds if is_numeric and name not in used]
        return spare if len(model.targets) == 1 else []

    def menus(self, text: str, x: str, y: str) -> dict[str, Any]:
        """Describe the templates, and say which of them a model is."""
        offered = self.templates(x, y)
        alike = (t for t, model in offered.items() if model.split() == text.split())
        return {
            "columns": self.usable,
            "chosen": [x, y],
            "templates": list(offered),
            "template": next(alike, None),
        }


def offer_of_table(table: "Table") -> tuple[Offer, tuple[str, str]]:
    """Take a table's columns, and suggest an x and a y among them."""
    columns = table.columns
    labels = [Label.of(column) for column in columns]
    bars = {column.sigma for column in columns if column.numeric}
    is_bare = all(re.fullmatch(r"column \d+", c.name) for c in columns if c.name not in bars)
    numeric = [at for at, c in enumerate(columns) if c.numeric and c.name not in bars]
    if is_bare and len(numeric) > 1:
        xs = ["x"] if len(numeric) == 2 else [f"x{i}" for i in range(1, len(numeric))]
        for at, name in zip(numeric, [*xs, "y"], strict=True):
            labels[at] = labels[at]._replace(name=name)
    idle = [
        at for at, column in enumerate(columns) if column.numeric and table.is_uninformative(column)
    ]
    offer = Offer(columns, [label.to_data() for label in labels], idle)
    named = zip(offer.names, columns, strict=True)
    offer._idle |= {name for name, c in named if name in offer.columns.indicators and c.is_label}
    if len(numeric) == 1 and len(offer.usable) > 1:
        x = offer.names[numeric[0]]
        return offer, (x, next(name for name in offer.usable if name != x))
    name_of = {column.name: name for column, name in zip(columns, offer.names, strict=True)}
    x, y = (name_of[header] for header in table.suggested)
    if not table.named_pair:  # By custom, the column to predict comes last.
        later = [at for at in numeric if at > offer.names.index(y) and at not in idle]
        y = offer.names[later[-1]] if later else y
    return offer, (x, offer.names[numeric[-1]] if is_bare else y)


def chosen_model(
    offer: Offer, pair: tuple[str, str], asked: Mapping[str, Any], present: Mapping[str, Any]
) -> tuple[str, Model]:
    """Return the model that was asked for, as text and as read, or else the default one."""

    def read(text: str) -> Model:
        stored = present.get("names") if text == present.get("model") else None
        return Model(text, offer.columns.names, asked.get("names", stored), offer.columns.headers)

    text = asked.get("model")
    if text is None:
        x, y = (asked.get("x"), asked.get("y"))
        x, y = (x, y) if x in offer.usable and y in offer.usable else pair
        text = offer.templates(x, y).get(asked.get("template", "")) or offer.first_model(x, y)
    if "keep" in asked:
        with suppress(InputError):
            kept = read(asked["keep"])
            # A column that the new table lacks must not turn into a parameter.
            if kept.features and not {*kept.parameters} & {*_columns_in(present).names}:
                return asked["keep"], kept
    return text, read(text)


def _columns_in(landscape: Mapping[str, Any]) -> Columns:
    labels = landscape.get("columns") or ["x", "y"]
    return Columns([()] * len(labels), labels)


def _is_same_table(asked: Mapping[str, Any]) -> bool:
    return "model" in asked or "template" in asked


def _model_in(present: Mapping[str, Any]) -> Model | None:
    if "model" not in present:
        return None
    columns = _columns_in(present)
    return Model(present["model"], columns.names, present.get("names"), columns.headers)


def sigma_for(
    offer: Offer, model: Model, asked: Mapping[str, Any], present: Mapping[str, Any]
) -> str | None:
    """Name the error bars: those asked for, those that the same target had, or the table's own."""
    before, possible = _model_in(present), offer.possible_bars(model)
    if "sigma" in asked:
        return asked["sigma"] if asked["sigma"] in possible else None
    own, had = sigma_column(None, offer.columns, model), present.get("sigma")
    if not before or before.targets != model.targets:
        return own
    kept = had if had in offer.names else None
    return kept if _is_same_table(asked) and kept == had else own or kept


def options_for(
    text: str,
    model: Model,
    rows: Rows,
    sigma: str | None,
    asked: Mapping[str, Any],
    present: Mapping[str, Any],
) -> dict[str, Any]:
    """Keep those of the scene's options that still suit, and choose the loss if it does not."""
    kept = ["ridge", "l1", "delta", "scaling", "held_out"] + [
        "penalize_intercept"
    ] * _is_same_table(asked)
    options = {name: present[name] for name in kept if name in present}
    before, had = _model_in(present), present.get("loss", "half_mse")
    usual = "half_mse" if sigma else usual_loss(model, rows)
    chose_squares = before and before.logit is not None and _is_same_table(asked)
    suits = LOSSES[had].classifies == (usual == "log") or (chose_squares and usual == "log")
    if had == "hinge":
        suits = not sigma and has_two_classes(model, rows)
    # Constraints go with a model that is edited or kept. A template's a and b are other parameters.
    if present.get("subject_to") and text in (asked.get("model"), asked.get("keep")):
        with suppress(InputError):
            region_of(present["subject_to"], model.parameters)
            options["subject_to"] = present["subject_to"]
    options["names"] = model.names
    return options | {"loss": had if suits else usual, "sigma": sigma, **asked.get("options", {})}


def model_of(landscape: Mapping[str, Any]) -> str:
    """Return a fit's model, or write a line fit's."""
    if "model" in landscape:
        return str(landscape["model"])
    offer = Offer.of_scene(landscape)
    return offer.templates(*offer.names)[LINE]


def as_fit(landscape: Mapping[str, Any]) -> dict[str, Any]:
    """Convert a line fit to the typed fit that has the same loss at every position."""
    if "model" in landscape:
        return dict(landscape)
    offer = Offer.of_scene(landscape)
    held = Rows.of(offer.columns, offer.names, 0.0).spec()
    data = {"data": held["data"].tolist(), "columns": held["columns"]}
    options = {name: landscape[name] for name in ("loss", "scaling") if name in landscape}
    return {"kind": "fit", "model": model_of(landscape), **data, **options}


def fit_of(landscape: Mapping[str, Any]) -> Fit:
    """Build the fit that a scene's landscape is, or stands for."""
    return cast(Fit, from_spec(as_fit(landscape)))


def landscape_of(text: str, rows: Rows, options: Mapping[str, Any]) -> dict[str, Any]:
    """Write a scene's landscape, with the used columns packed apart if too long for a link."""
    held = rows.spec()
    data = held["data"]
    spec = {"kind": "fit", "model": text, **options, "columns": held["columns"]}
    if data.size <= 2 * datasets.MOST_IN_A_LINK:
        cells = np.where(np.isnan(data), np.array(None), data).tolist()
        return {"landscape": spec | {"data": cells}}
    key = datasets.fingerprint(*data)
    return {"landscape": spec | {"data": key}, "packed": datasets.packed(*data)}
