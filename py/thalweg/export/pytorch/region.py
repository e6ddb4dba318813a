"""Constraints in PyTorch: bounds become a clamp, and any other projection calls Thalweg."""

from thalweg.export import script, source
from thalweg.problems import Landscape

_CLAMP = '''\
LOWER = {lower}
UPPER = {upper}


def project(p):
    """Return the nearest point that meets the bounds."""
    return p.detach().clamp(LOWER, UPPER)'''
_BORROWED = '''\
REGION = {land}.region


def project(p):
    """Return the nearest point that meets the constraints."""
    return torch.tensor(REGION.project(p.detach().numpy()))'''
_PROXIMAL_GRADIENT = '''\
L1 = {l1}


def proximal_gradient(p):
    """Return the proximal gradient, which vanishes at a minimum even on the penalty's kinks."""
    aimed = p - (gradient(p) - L1 * p.sign())
    return p - {landed}'''


def proximal_gradient(land: Landscape) -> str:
    """Define the proximal gradient, if there is an L1 penalty."""
    if land.l1 is None:
        return ""
    landed = "(aimed - aimed.clamp(-L1, L1))"
    if needs_thalweg(land):
        landed = "torch.tensor(REGION.prox(aimed.numpy(), L1.numpy()))"
    elif land.region:
        landed = f"project{landed}"
    return _PROXIMAL_GRADIENT.format(l1=source.tensor(land.l1), landed=landed)


def needs_thalweg(land: Landscape) -> bool:
    """Return whether PyTorch has no projection for these constraints."""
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
