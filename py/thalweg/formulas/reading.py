"""From text to an expression."""

from collections.abc import Collection, Mapping

from thalweg.basics.inputs import InputError, shown
from thalweg.formulas import brackets, parsing, pasted, variables
from thalweg.formulas.grammar import plain_characters
from thalweg.formulas.headers import Exercise, Header, blanked, exercise, on_paper
from thalweg.formulas.names import Known, checked_names, named, named_in_code
from thalweg.formulas.pieces import Piece
from thalweg.formulas.tree import MOST_CHARACTERS, Expression, fault


def read(
    text: object,
    constants: Mapping[str, float] | None = None,
    names: object = None,
    elsewhere: Collection[str] = (),
) -> Expression:
    """Understand a typed formula, or refuse it with the `position` and `length` of the cause.

    Each of its names is a variable, unless `constants` gives it a value. Words in `names` are read
    as themselves, and `elsewhere` are the letters that stand alone in its constraints.
    """
    head, given, decided = (
        header(text),
        variables.checked_constants(constants),
        checked_names(names),
    )
    try:
        body = body_of(head, decided, given, elsewhere)
    except InputError as error:
        # Beside its names, "min f" is taken for a stored scene, whose switch overrules the word.
        for reading in vars(error).get("readings", ()) if outline(text).aim == "min" else ():
            reading["maximize"] = False
        raise
    used = [piece for piece in body if piece.kind == "VARIABLE"]
    free, fixed = variables.chosen(head, used, given, decided)
    if head.language == "Mathematica":
        tree = parsing.parse(brackets.paired(pasted.with_times(body)), str(text))
        tree = pasted.in_usual_order(tree)
    else:
        tree = parsing.parse(brackets.paired(body), str(text))
    return Expression("f" if head.name in (*free, *fixed) else head.name, free, tree, fixed)


def outline(text: object) -> Exercise:
    """Check the text, and find its aim, its function and its constraints."""
    if not isinstance(text, str):
        raise fault(f'The formula must be text such as "x^2 + y^2", not {shown(text)}.', 0, 0)
    if len(text) > MOST_CHARACTERS:
        message = f"A formula can have {MOST_CHARACTERS:,} characters, and this has {len(text):,}."
        raise fault(message, MOST_CHARACTERS, len(text))
    return exercise(plain_characters(text))


def header(text: object) -> Header:
    """Part the formula from what stands around it."""
    parts = outline(text)
    plain = blanked(plain_characters(str(text))[: parts.end], 0, parts.start)
    return pasted.in_code(plain) or on_paper(plain)


def body_of(
    head: Header,
    decided: Collection[str],
    constants: Collection[str] = (),
    elsewhere: Collection[str] = (),
) -> list[Piece]:
    """Read the words of a formula."""
    known = Known([*constants, *head.defaults, *head.declared, *decided])
    if head.language:
        return named_in_code(head.body, known, head.language)
    return named(head.body, known, elsewhere=elsewhere, decided=decided)


def constants_in(text: object, constants: object, names: object = None) -> dict[str, float]:
    """Keep those of an earlier formula's constants that this one names too, if any name is left."""
    head, given = header(text), variables.checked_constants(constants)
    body = body_of(head, checked_names(names), given) if given else []
    found = {*head.declared, *(p.text for p in body if p.kind == "VARIABLE")}
    kept = {name: value for name, value in given.items() if name in found}
    return kept if found - {*kept, *head.defaults} else {}
