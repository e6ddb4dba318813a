"""Bringing a stored scene up to date, so that it runs as it did when it was stored."""

from collections.abc import Mapping
from typing import Any, TypeVar

T = TypeVar("T")


def migrated(scene: T) -> T:
    """Spell out how 0.1.0 read a formula, in place. Damage is left to be refused."""
    land = scene.get("landscape") if isinstance(scene, dict) else None
    if isinstance(land, dict) and isinstance(land.get("text"), str) and not land.get("constants"):
        # Most links hold no formula, and should not wait for its reader.
        from thalweg.formulas.respelling import in_two_variables, with_products_spelled_out

        land["text"] = with_products_spelled_out(land["text"])
        if _has_two_coordinates(scene, land):
            land["text"] = in_two_variables(land["text"])
    if isinstance(land, dict):
        land |= released_fit_options(land)
    return scene


def released_fit_options(land: Mapping[str, Any]) -> dict[str, Any]:
    """Give what a stored fit means by the fields that it lacks."""
    meant = {"loss": "half_mse", "penalize_intercept": bool(land.get("ridge"))}
    return {k: v for k, v in meant.items() if k not in land} if land.get("kind") == "fit" else {}


def _has_two_coordinates(scene: Any, land: dict[str, Any]) -> bool:
    balls = scene["balls"] if isinstance(scene.get("balls"), list) else []
    starts = [holder.get("start") for holder in (scene, *balls) if isinstance(holder, dict)]
    return any(isinstance(p, list) and len(p) == 2 for p in (land.get("center"), *starts))
