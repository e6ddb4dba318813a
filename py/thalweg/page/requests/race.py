"""The request about all the balls together. It runs none of them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from thalweg.analysis.standings import Entrant, Finish, Unit, ranking_note, standings
from thalweg.page.protocol import request

if TYPE_CHECKING:
    from thalweg.page import schema


@request()
def judge(balls: list[schema.Entrant], sign: float, unit: Unit = "step") -> schema.Standings:
    """Rank the balls. Each brings the `Finish` of its run, or of its tuning search."""
    entrants = [Entrant(b["number"], b["name"], b["start"], Finish(**b["finish"])) for b in balls]
    return {
        "standings": standings(entrants, sign, unit),
        "note": ranking_note(entrants, sign, unit),
    }
