"""Pairing brackets and bars, and telling a decimal comma from one between arguments."""

from dataclasses import dataclass, field

from thalweg.formulas.tokens import Token
from thalweg.formulas.tree import MOST_LEVELS, brief, fault
from thalweg.formulas.vocabulary import ARGUMENTS

TOO_DEEP = f"The formula nests more than {MOST_LEVELS} levels deep here. Write it more flatly."
_PARTNERS = {"(": ")", "[": "]", "{": "}", "|": "|"}
_ENDS_A_VALUE = {"NUMBER", "CONSTANT", "VARIABLE", "CLOSE", "BAR_CLOSE"}


@dataclass
class _Level:
    opening: Token
    takes_list: bool
    commas: int = 0
    doubtful: list[Token] = field(default_factory=list)
    """Commas squeezed between two numbers, as the decimals that they might be."""


def paired(tokens: list[Token]) -> list[Token]:
    """Mark each bar as opening or closing, join decimal commas, and refuse unpaired brackets."""
    done: list[Token] = []
    levels: list[_Level] = []
    for token in tokens:
        done.append(_bar(token, done, levels) if token.kind == "BAR" else token)
        kind = done[-1].kind
        if kind in {"OPEN", "BAR_OPEN"}:
            before = done[-2] if len(done) > 1 else token
            takes_list = before.kind == "FUNCTION" and ARGUMENTS[before.text][1] > 1
            levels.append(_Level(done[-1], takes_list))
            if len(levels) > MOST_LEVELS:
                raise token.fault(TOO_DEEP)
        elif kind in {"CLOSE", "BAR_CLOSE"}:
            _close(token, levels, done)
        elif kind == "COMMA" and levels:
            levels[-1].commas += 1
        elif kind == "NUMBER" and (decimal := _decimal(done[-3:])):
            _join(decimal, done, levels)
    if levels:
        opening = levels[-1].opening
        mark = opening.text[-1] if opening.kind == "OPEN" else "|"
        raise opening.fault(f"This “{mark}” is never closed. Add a “{_PARTNERS[mark]}”.")
    return done


def _bar(token: Token, done: list[Token], levels: list[_Level]) -> Token:
    inside = bool(levels) and levels[-1].opening.kind == "BAR_OPEN"
    closes = inside and done[-1].kind in _ENDS_A_VALUE and token.text != "\\lvert"
    return token._replace(kind="BAR_CLOSE" if closes else "BAR_OPEN", text="|")


def _close(token: Token, levels: list[_Level], done: list[Token]) -> None:
    mark = token.text[-1]
    if not levels:
        raise token.fault(f"This “{mark}” closes a bracket that was never opened.")
    level = levels.pop()
    opened = level.opening.text[-1]
    if _PARTNERS[opened] != mark:
        raise token.fault(f"This “{mark}” does not match the “{opened}” that is still open.")
    # max(0,5x) needs its comma. max(x,0,5) does not, and log(1,5x) neither.
    is_log = level.takes_list and done[done.index(level.opening) - 1].text == "log"
    if level.doubtful and (level.commas > 1 or (is_log and level.doubtful[0].end != token.start)):
        decimal = level.doubtful[0]
        raise decimal.fault(
            f"This comma can be read two ways. Write {brief(decimal.text)} for one number, or put "
            "a space after the comma for two."
        )


def _decimal(last: list[Token]) -> Token | None:
    if [token.kind for token in last] != ["NUMBER", "COMMA", "NUMBER"]:
        return None
    whole, comma, rest = last
    if whole.end != comma.start or comma.end != rest.start:
        return None
    if not whole.text.isdigit() or "." in rest.text:
        return None
    return Token("NUMBER", f"{whole.text}.{rest.text}", whole.start, rest.end)


def _join(decimal: Token, done: list[Token], levels: list[_Level]) -> None:
    if levels and levels[-1].takes_list:
        levels[-1].doubtful.append(decimal)
        return
    whole, rest = decimal.text.split(".")
    if len(rest) == 3 and rest.isdigit() and len(whole) <= 3 and not whole.startswith("0"):
        raise fault(
            f"“{whole},{rest}” can be read two ways. Write {whole}{rest} or {decimal.text}.",
            decimal.start,
            decimal.end,
        )
    done[-3:] = [decimal]
