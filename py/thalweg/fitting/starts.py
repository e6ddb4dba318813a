"""Where to start a model that is not linear in its parameters."""

import numpy as np

from thalweg.basics.arrays import Array, norm, spread
from thalweg.basics.controls import two_digits
from thalweg.basics.least_squares import LeastSquares, column_norms
from thalweg.fitting.best_fit import refined
from thalweg.fitting.objective import Objective

_TRIAL_ROWS, _GUESSES, _GUESSES_FOLLOWED, _TRIAL_STEPS = 200, 1500, 8, 40
_MOST_GUESSED_NUMBERS = 12_000
_ABSURD = 1e20


@np.errstate(all="ignore")
def promising_start(objective: Objective, n: int) -> Array:
    """Try round guesses of many sizes on a few rows, and give the one that leads lowest.

    All ones is preferred, where it leads as low as any and its first step can be trusted.
    """
    some = objective.thinned(_TRIAL_ROWS)
    guesses = _guesses(some, n)
    if some.output.amplitudes and not some.loss.is_log:
        parts = np.array_split(guesses, 10, axis=1)
        guesses = np.hstack([_with_best_amplitudes(some, part) for part in parts])
    guesses = guesses[:, np.abs(guesses).max(axis=0) < _ABSURD]
    losses = np.nan_to_num(some.f(guesses), nan=np.inf, posinf=np.inf)
    # Guesses that tie differ only in terms that are switched off, so one of them is enough.
    order = np.unique(np.round(np.log(losses + 1e-300), 3), return_index=True)[1]
    best = guesses.T[order[:_GUESSES_FOLLOWED]]
    starts = [np.array(list(map(two_digits, guess))) for guess in best]
    starts.insert(0 if _is_tame(some, np.ones(n)) else len(starts), np.ones(n))
    found = [refined(some, start, _TRIAL_STEPS) for start in starts]
    ends = np.nan_to_num([some.f(end) for end, _ in found], nan=np.inf)
    as_low = ends <= ends.min() * (1 + 1e-6) + 1e-24 * some.baseline
    at_rest = as_low & [rests for _, rests in found]
    return starts[int(np.argmax(at_rest if at_rest.any() else as_low))]


def _is_tame(some: Objective, p: Array) -> bool:
    """Tell whether a step as long as p goes down. If not, a shorter one may jump a pole."""
    r, jacobian = some.reduced(p)
    scales = column_norms(jacobian)
    problem = LeastSquares(jacobian, r, scales)
    damping = problem.damping_for(norm(scales * p))
    return bool(some.f(p + problem.step(damping)) <= some.f(p))


def _guesses(some: Objective, n: int) -> Array:
    """Guess each parameter: a plain number, a size of y, or a place, size or rate in a feature."""
    count = min(_GUESSES, _MOST_GUESSED_NUMBERS // n)
    which, share, sign = spread(count, 3 * n).T.reshape(3, n, -1)
    factor = np.where(sign < 0.8, 1, -1) * 10 ** (2 * share - 1)
    kinds = [factor, factor * (np.abs(some.y).mean() or 1.0)]
    for x in some.features:
        size, width = np.abs(x).mean() or 1.0, x.std() or 1.0
        place = x.min() + share * np.ptp(x)
        kinds += [place, factor * size, factor / size, factor * width / 3, factor / width]
    chosen = (which * len(kinds)).astype(int)
    return np.asarray(np.take_along_axis(np.array(kinds), chosen[None], 0)[0])


def _with_best_amplitudes(some: Objective, guesses: Array) -> Array:
    """Solve for the parameters in which the model is linear (Golub and Pereyra, 1973)."""
    linear, guesses = list(some.output.amplitudes), guesses.copy()
    guesses[linear] = 0
    rest, slopes = some.features_at(guesses)
    terms = np.moveaxis(slopes[linear], 0, 1)
    sizes = np.sqrt(np.square(terms).sum(axis=-1, keepdims=True))
    terms = np.nan_to_num(terms / sizes, posinf=0, neginf=0)
    gram = terms @ terms.swapaxes(1, 2) + 1e-10 * np.eye(len(linear))
    amplitudes = np.linalg.solve(gram, terms @ (some.y - rest)[..., None]) / sizes
    guesses[linear] = amplitudes[..., 0].T
    return guesses
