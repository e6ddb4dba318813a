"""Bringing a stored scene up to date, so that it runs as it did when it was stored."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, TypeVar, cast

from thalweg.basics.inputs import InputError

T = TypeVar("T")


def migrated(scene: T) -> T:
    """Add, in place, the fields that an earlier release did not store.

    Damaged data are passed on unchanged, for the reader to refuse.
    """
    land = scene.get("landscape") if isinstance(scene, dict) else None
    if isinstance(land, dict) and "names" not in land:
        with suppress(InputError):
            land |= _names(scene, land)
    if isinstance(land, dict):
        is_released = land.get("kind") == "fit" and "penalize_intercept" not in land
        land |= released_fit_options(land)
        if is_released and land.get("scaling", "raw") != "raw":
            from thalweg.scenes.released_scaling import mirror_image

            with suppress(InputError):
                land |= mirror_image(land, cast(Any, scene).get("start"))
    if isinstance(scene, dict) and isinstance(scene.get("balls"), list):
        # Balls once shared the scene's batch, which was drawn with replacement.
        batch = scene.pop("batch", None)
        for ball in scene["balls"]:
            if isinstance(ball, dict):
                if ball.get("batch") is None:
                    ball["batch"] = None if "path" in ball else batch
                ball.setdefault("shuffle", False)
    return scene


def released_fit_options(land: Mapping[str, Any]) -> dict[str, Any]:
    """Return the values that the missing fields of a stored fit had in its release."""
    meant = {"loss": "half_mse", "penalize_intercept": bool(land.get("ridge"))}
    return {k: v for k, v in meant.items() if k not in land} if land.get("kind") == "fit" else {}


def _names(scene: Any, land: dict[str, Any]) -> dict[str, Any]:
    """Return the fields with which a formula or model is read as its release read it."""
    text = land.get("text", land.get("model"))
    if not isinstance(text, str):
        return {}
    # Most links hold no formula, and should not wait for its reader.
    from thalweg.scenes import released_names

    if "model" in land:
        return released_names.of_model(text, land.get("columns") or ["x", "y"])
    in_two = _has_two_coordinates(scene, land)
    fields = released_names.of_formula(text, land.get("constants"), in_two=in_two)
    if isinstance(limits := land.get("subject_to"), str):
        # x >= 0y >= 0 was one chain, with the product 0·y in it.
        chained = r"([<>=≤≥]\s*0)(?![eE][-+\d])(?=[^\W\d][^,;\n<>=≤≥]*[<>=≤≥])"
        fields["subject_to"] = re.sub(chained, r"\1*", limits)
    return fields


def _has_two_coordinates(scene: Any, land: dict[str, Any]) -> bool:
    balls = scene["balls"] if isinstance(scene.get("balls"), list) else []
    starts = [holder.get("start") for holder in (scene, *balls) if isinstance(holder, dict)]
    return any(isinstance(p, list) and len(p) == 2 for p in (land.get("center"), *starts))
