"""The request about all the balls together. It runs none of them."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from thalweg.analysis.standings import Entrant, Finish, Unit, small_print, standings
from thalweg.page.protocol import request

if TYPE_CHECKING:
    from thalweg.page import schema


@request()
def judge(balls: list[schema.Entrant], sign: float, unit: Unit = "step") -> schema.Standings:
    """Place the balls, each of which brings the finish that its run or its search gave it."""
    entrants = [Entrant(b["number"], b["name"], b["start"], Finish(**b["finish"])) for b in balls]
    return {
        "standings": [
            cast("schema.Standing", s._asdict()) for s in standings(entrants, sign, unit)
        ],
        "note": small_print(entrants, sign, unit),
    }
