"""Which of a formula's names are variables, in what order, and which are constants."""

from collections.abc import Collection, Mapping, Sequence

from thalweg.basics.inputs import Bounds, InputError, shown
from thalweg.basics.words import joined
from thalweg.formulas.headers import Header
from thalweg.formulas.tokens import Token
from thalweg.formulas.tree import MOST_VARIABLES, brief, too_many
from thalweg.formulas.vocabulary import stem_and_index
from thalweg.formulas.words import as_variable, by_alphabet_and_number, identity


def checked_constants(constants: object) -> dict[str, float]:
    """Check a mapping from names to numbers, and spell the names as a formula does."""
    if constants is None:
        return {}
    if not isinstance(constants, Mapping) or not all(isinstance(n, str) and n for n in constants):
        wanted = 'names with numbers, such as {"t": 10}'
        raise InputError(f"The constants must be {wanted}, not {shown(constants)}.")
    if len(constants) > MOST_VARIABLES:
        raise InputError(f"A formula can have {MOST_VARIABLES} constants, not {len(constants):,}.")
    return {
        as_variable(Token("WORD", name, 0, 0)).text: Bounds().check(
            f"The constant {brief(name)}", value
        )
        for name, value in constants.items()
    }


def spelling(name: str, names: Sequence[str]) -> str | None:
    """Return the one of `names` that is this name in another spelling, or None."""
    same = (other for other in names if identity(other) == identity(name))
    return name if name in names else next(same, None)


def variables_and_constants(
    head: Header, used: list[Token], given: Mapping[str, float], decided: Collection[str]
) -> tuple[tuple[str, ...], dict[str, float]]:
    """Split a formula's names into its variables, in order, and its constants."""
    names = _ordered({token.text for token in used}, head)
    fixed = {}
    for name, value in checked_constants(head.defaults).items():
        fixed[spelling(name, names) or name] = value
    for name, value in given.items():
        if not (spelled := spelling(name, [*names, *fixed])):
            raise InputError(f"The formula has no “{brief(name)}” to make a constant.")
        fixed[spelled] = value
    free = tuple(name for name in names if name not in fixed)
    if not free:
        raise InputError("Every name is a constant. Leave at least one as a variable.")
    first = {token.text: token for token in reversed(used) if token.text in free}
    places = sorted(first.values(), key=lambda token: token.start)
    if len(free) > MOST_VARIABLES:
        raise (places[MOST_VARIABLES:] or head.body)[0].fault(too_many(len(free)))
    for token in places:
        if token.text not in (*head.declared, *decided):
            _refuse_if_power(token, names)
        if len(head.declared) > 1 and token.text not in head.declared:
            raise _undeclared(token, head.declared, free)
    return free, fixed


def _ordered(names: set[str], head: Header) -> list[str]:
    """List the names as "f(w, b) =" does, or else x, y, z and then by alphabet and number."""
    first = {spelling(name, sorted(names)) for name in head.declared}
    axes = {"x", "y", "z"} if "x" in names else set()

    def order(name: str) -> tuple[bool, bool, str, int, str, str]:
        return name not in first, name not in axes, *by_alphabet_and_number(name)

    # The x of "f(x) = x1 + x2" is a vector, and no variable.
    listed = head.declared if len(head.declared) > 1 or (head.language and not names) else []
    return [*listed, *sorted(names - {*listed}, key=order)] or ["x", "y"]


def _refuse_if_power(token: Token, names: Sequence[str]) -> None:
    """Refuse x2 beside x and without x1: it is probably x² that lost its superscript."""
    stem, index = stem_and_index(token.text)
    if stem in names and index in {"2", "3", "4"} and f"{stem}1" not in names:
        power = brief(f"{stem}^{index}")
        raise token.fault(f"“{brief(token.text)}” is unknown. For a power, write {power}.")


def _undeclared(token: Token, declared: list[str], free: Sequence[str]) -> InputError:
    """Refuse a name, and list in `undeclared` all that could be made constants instead."""
    error = token.fault(
        f"“{brief(token.text)}” is unknown: the variables are {brief(joined(declared))}. "
        "Add it to them, or make it a constant."
    )
    vars(error).update(undeclared=[name for name in free if name not in declared])
    return error
