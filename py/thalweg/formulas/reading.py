"""The entry point: from a formula's text to an Expression."""

from collections.abc import Collection, Mapping

from thalweg.basics.inputs import InputError, shown
from thalweg.formulas import brackets, parsing, pasted, variables
from thalweg.formulas.grammar import plain_characters
from thalweg.formulas.headers import Exercise, Header, blanked, exercise, written_header
from thalweg.formulas.names import Known, checked_names, resolve_words, resolve_words_in_code
from thalweg.formulas.relations import lone_letters, new_names
from thalweg.formulas.tokens import Token
from thalweg.formulas.tree import MOST_CHARACTERS, Expression, blaming, fault


def read(
    text: object,
    constants: Mapping[str, float] | None = None,
    names: object = None,
    constraints: object = None,
    field: str = "subject_to",
    earlier: Collection[str] | None = None,
) -> Expression:
    """Understand a typed formula, or refuse it with the `position` and `length` of the cause.

    Each of its names is a variable, unless `constants` gives it a value. Words in `names` are read
    as themselves. `constraints` are its constraints, typed in `field`, which may bring more names.

    After an edit, `earlier` are the variables from before, which are not asked about again. A
    constant is then left out if nothing names it, or if it would leave the function no variable.
    """
    head, given, decided = (
        header(text),
        variables.checked_constants(constants),
        checked_names(names),
    )
    try:
        body = body_of(head, decided, given, lone_letters(constraints) if names is None else ())
    except InputError as error:
        # With `names`, a scene counts as stored, and its `maximize` would overrule "min".
        for reading in vars(error).get("readings", ()) if outline(text).aim == "min" else ():
            reading["maximize"] = False
        raise
    used = [token for token in body if token.kind == "VARIABLE"]
    in_formula = {*head.declared, *head.defaults, *(token.text for token in used)}
    if earlier is not None and in_formula and in_formula <= {*given, *head.defaults}:
        given = {c: v for c, v in given.items() if c not in in_formula}
    is_strict = earlier is None and not constraints
    own = {c: v for c, v in given.items() if is_strict or variables.spelling(c, [*in_formula])}
    free, fixed = variables.variables_and_constants(head, used, own, decided)
    if head.language == "Mathematica":
        tree = parsing.parse(brackets.paired(pasted.with_times(body)), str(text))
        tree = pasted.in_usual_order(tree)
    else:
        tree = parsing.parse(brackets.paired(body), str(text))
    formula = Expression("f" if head.name in (*free, *fixed) else head.name, free, tree, fixed)
    if not constraints:
        return formula
    with blaming(field):
        more = new_names(constraints, formula, [*decided, *(earlier or ())], given)
        if earlier is not None:
            given = own | {token.text: given[token.text] for token in more if token.text in given}
        free, fixed = variables.variables_and_constants(head, used + more, given, decided)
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
    """Separate the formula from its aim, its constraints and a leading "f(x, y) ="."""
    parts = outline(text)
    plain = blanked(plain_characters(str(text))[: parts.end], 0, parts.start)
    return pasted.code_header(plain) or written_header(plain)


def body_of(
    head: Header,
    decided: Collection[str],
    constants: Collection[str] = (),
    elsewhere: Collection[str] = (),
) -> list[Token]:
    """Return the formula's tokens, with each word resolved to functions and names."""
    known = Known([*constants, *head.defaults, *head.declared, *decided])
    if head.language:
        return resolve_words_in_code(head.body, known, head.language)
    return resolve_words(head.body, known, elsewhere=elsewhere, decided=decided)
