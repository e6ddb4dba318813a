import numpy as np

import thalweg as tw
from thalweg.page.catalog import gallery, kinds_in_turn
from thalweg.pictures.colors import BALL_COLORS, rgb
from thalweg.pictures.thumbnails import SIZE, thumbnail
from thalweg.problems import KINDS
from thalweg.problems.menu import ALL_KINDS


def test_a_new_landscape_takes_its_place_with_a_picture_of_its_own(monkeypatch):
    for kinds in KINDS, ALL_KINDS:
        monkeypatch.setitem(kinds, "another", KINDS["two_dips"])
    pictures = []
    shown = gallery(lambda pixels: pictures.append(pixels.tobytes()) or "")
    groups = {
        group["title"]: [tile["kind"] for tile in group["tiles"]] for group in shown["groups"]
    }
    assert groups["One variable"] == ["parabola", "two_dips", "another"]
    assert groups["Many variables and models"] == ["bowl", "line_fit", "network"]
    assert kinds_in_turn("valley")[:4] == ["valley", "rosenbrock", "himmelblau", "beale"]
    # Only the twin's light and dark pictures repeat.
    assert len(set(pictures)) == len(pictures) - 2


def test_a_thumbnail_has_the_ball_where_the_path_ends():
    land = tw.himmelblau()
    path = land.center + land.half_width * np.array([[-9, -9], [0.5, 0.5]])
    pixels = thumbnail(land, "light", [path])
    assert list(pixels[SIZE // 4, 3 * SIZE // 4, :3]) == rgb(BALL_COLORS["light"][0])
    assert list(pixels[3 * SIZE // 4, 3 * SIZE // 4, :3]) != rgb(BALL_COLORS["light"][0])
