"""The usual models, written out in the names of a table's columns."""

from collections.abc import Collection, Sequence

from thalweg.formulas.tree import MOST_VARIABLES
from thalweg.formulas.words import identity

LINE, LOGISTIC = "line", "logistic"


def templates(
    x: str, y: str, features: Sequence[str], labels: Sequence[str], taken: Collection[str]
) -> dict[str, str]:
    """Write the models that predict y from x, or from all the `features`, by their titles.

    The logistic ones predict y if it is among the `labels`, which have two values, and otherwise
    the first of those. No parameter gets a name that is `taken`.
    """

    def others(target: str) -> list[str]:
        return [name for name in features if name != target][:MOST_VARIABLES]

    def linear(terms: Sequence[str]) -> str:
        first, *rest = _parameters(len(terms) + 1, taken)
        return " + ".join([first, *(f"{b} {term}" for b, term in zip(rest, terms, strict=True))])

    a, b = _parameters(2, taken)
    found = {LINE: f"{y} = {linear([x])}"}
    if len(others(y)) > 1:
        found["several features"] = f"{y} = {linear(others(y))}"
    found["polynomial"] = f"{y} = {linear([x, f'{x}^2'])}"
    found["exponential"] = f"{y} = {a} exp({b} {x})"
    for label in [y] if y in labels else labels[:1]:
        found[LOGISTIC] = f"{label} = sigmoid({linear([y if label == x else x])})"
        if len(others(label)) > 1:
            found["logistic, several features"] = f"{label} = sigmoid({linear(others(label))})"
    return found


def _parameters(count: int, taken: Collection[str]) -> list[str]:
    used = {identity(name) for name in taken}
    choices = [list("abcd"[:count])] if count <= 4 else []
    choices += [[f"{stem}{i}" for i in range(count)] for stem in "bwcpqkuv"]
    return next((names for names in choices if not used & {*names}), choices[-1])
