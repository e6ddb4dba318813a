"""From text to an expression."""

from collections.abc import Collection, Mapping
from contextlib import suppress

from thalweg.basics.inputs import InputError, shown
from thalweg.formulas import brackets, parsing, pasted, variables
from thalweg.formulas.grammar import plain_characters
from thalweg.formulas.headers import Exercise, Header, blanked, exercise, on_paper
from thalweg.formulas.names import Known, checked_names, named, named_in_code
from thalweg.formulas.pieces import Piece
from thalweg.formulas.relations import lone_letters, new_names
from thalweg.formulas.tree import MOST_CHARACTERS, Expression, blaming, fault


def read(
    text: object,
    constants: Mapping[str, float] | None = None,
    names: object = None,
    limits: object = None,
    field: str = "subject_to",
) -> Expression:
    """Understand a typed formula, or refuse it with the `position` and `length` of the cause.

    Each of its names is a variable, unless `constants` gives it a value. Words in `names` are read
    as themselves. `limits` are its constraints, typed in `field`, which may bring more names.
    """
    head, given, decided = (
        header(text),
        variables.checked_constants(constants),
        checked_names(names),
    )
    try:
        body = body_of(head, decided, given, lone_letters(limits) if names is None else ())
    except InputError as error:
        # Beside its names, "min f" is taken for a stored scene, whose switch overrules the word.
        for reading in vars(error).get("readings", ()) if outline(text).aim == "min" else ():
            reading["maximize"] = False
        raise
    used = [piece for piece in body if piece.kind == "VARIABLE"]
    in_formula = {*head.declared, *head.defaults, *(piece.text for piece in used)}
    own = {c: v for c, v in given.items() if not limits or variables.spelling(c, [*in_formula])}
    free, fixed = variables.chosen(head, used, own, decided)
    if head.language == "Mathematica":
        tree = parsing.parse(brackets.paired(pasted.with_times(body)), str(text))
        tree = pasted.in_usual_order(tree)
    else:
        tree = parsing.parse(brackets.paired(body), str(text))
    formula = Expression("f" if head.name in (*free, *fixed) else head.name, free, tree, fixed)
    if not limits:
        return formula
    with blaming(field):
        more = new_names(limits, formula, [*decided, *given])
        free, fixed = variables.chosen(head, used + more, given, decided)
    return formula._replace(variables=free, constants=fixed)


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


def constants_in(
    text: object, constants: object, names: object = None, limits: object = None
) -> dict[str, float]:
    """Keep those of an earlier formula's constants that this one or its constraints name too.

    None is kept if no variable would be left.
    """
    head, given = header(text), variables.checked_constants(constants)
    body = body_of(head, checked_names(names), given) if given else []
    found = {*head.declared, *(p.text for p in body if p.kind == "VARIABLE")}
    kept = {name: value for name, value in given.items() if name in found}
    if not found - {*kept, *head.defaults}:
        return {}
    with suppress(InputError):
        more = new_names(limits or "", read(text, kept, names), [*checked_names(names), *given])
        kept |= {piece.text: given[piece.text] for piece in more if piece.text in given}
    return kept
