"""A network's loss in PyTorch, from a model of torch.nn that has the lab's first weights."""

import itertools
from typing import Any

from thalweg.export import source

_ACTIVATIONS = {"tanh": "Tanh", "relu": "ReLU", "sigmoid": "Sigmoid"}
_FUNCTION = '''\
{about}
X = {x}.T
Y = {y}

model = {model}
START = {start}
torch.nn.utils.vector_to_parameters(torch.tensor(START), model.parameters())
# To use a trained network, load paths[0][-1] in the same way.


def f(p, rows=slice(None)):
    """Return the model's loss with the weights p, in the order of model.parameters()."""
    named = dict(model.named_parameters())
    pieces = p.split([like.numel() for like in named.values()])
    weights = {{name: piece.view_as(named[name]) for name, piece in zip(named, pieces)}}
    output = torch.func.functional_call(model, weights, X[rows]){column}
    return torch.nn.functional.{loss}'''
_LOG, _HALF = "binary_cross_entropy_with_logits(output, Y[rows])", "mse_loss(output, Y[rows]) / 2"
_SOFTMAX = "cross_entropy(output, Y[rows].long())"


def function(land: Any) -> str:
    """Define the data, the model, and f(p)."""
    layers = []
    for before, after in itertools.pairwise(land.sizes):
        activation = f"torch.nn.{_ACTIVATIONS[land.activation]}()"
        layers += [f"torch.nn.Linear({before}, {after})", activation]
    on = land.predictor
    numbered = ", ".join(f"{code} for {name}" for code, name in enumerate(land.classes))
    target, has_many = f"as {numbered}" if numbered else "standardized", land.sizes[-1] > 1
    about = (
        f"X holds the training rows of {', '.join(map(str, on.features))}, standardized.",
        f"Y is {on.target}, {target}.",
    )
    return _FUNCTION.format(
        about="\n".join(map(source.comment, about)),
        x=source.tensor(land.x),
        y=source.tensor(land.y[0]),
        model=source.bracketed("torch.nn.Sequential(", layers[:-1], ")"),
        start=source.numbers(land.start),
        column="" if has_many else "[:, 0]",
        loss=_SOFTMAX if has_many else _LOG if land.loss.classifies else _HALF,
    )
