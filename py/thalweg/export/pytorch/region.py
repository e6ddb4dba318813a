"""The constraints, in PyTorch: bounds are a clamp, and any other projection is Thalweg's own."""

from thalweg.export import script, source
from thalweg.problems import Landscape

_CLAMP = '''\
LOWER = {lower}
UPPER = {upper}


def project(p):
    """Give the nearest point that meets the bounds."""
    return p.detach().clamp(LOWER, UPPER)'''
_BORROWED = '''\
REGION = {land}.region


def project(p):
    """Give the nearest point that meets the constraints."""
    return torch.tensor(REGION.project(p.detach().numpy()))'''


def needs_thalweg(land: Landscape) -> bool:
    """Tell whether PyTorch has no projection for these constraints."""
    return land.region is not None and not land.region.is_box


def definition(land: Landscape) -> str:
    """Define project(p), if there are constraints."""
    if land.region is None:
        return ""
    if needs_thalweg(land):
        return _BORROWED.format(land=script.landscape(land))
    ends = (
        source.tensor(end).replace("inf", "math.inf")
        for end in (land.region.lower, land.region.upper)
    )
    return _CLAMP.format(**dict(zip(("lower", "upper"), ends, strict=True)))
