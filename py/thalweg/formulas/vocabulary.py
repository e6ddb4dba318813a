"""The words that a formula may use, in lower case."""

import math

CONSTANTS = {"e": math.e, "π": math.pi}

GREEK = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε", "varepsilon": "ε",
    "zeta": "ζ", "eta": "η", "theta": "θ", "vartheta": "θ", "iota": "ι", "kappa": "κ",
    "lambda": "λ", "mu": "μ", "nu": "ν", "xi": "ξ", "pi": "π", "rho": "ρ", "sigma": "σ",
    "tau": "τ", "phi": "φ", "varphi": "φ", "chi": "χ", "psi": "ψ", "omega": "ω",
}  # fmt: skip

INVERSES = {name: f"a{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")}
RECIPROCALS = {
    "sec": "cos", "csc": "sin", "cot": "tan", "sech": "cosh", "csch": "sinh", "coth": "tanh",
}  # fmt: skip

_OF_ONE = (
    *INVERSES, *INVERSES.values(), *RECIPROCALS, "exp", "expm1",
    "log1p", "sqrt", "cbrt", "square", "abs", "sign", "relu", "sigmoid", "softplus",
)  # fmt: skip

ARGUMENTS: dict[str, tuple[int, float]] = {
    **dict.fromkeys(_OF_ONE, (1, 1)),
    **dict.fromkeys(("pow", "root", "atan2", "hypot", "logaddexp"), (2, 2)),
    **dict.fromkeys(("min", "max"), (2, math.inf)),
    "log": (1, 2),
}
"""The fewest and the most arguments of each function. A logarithm's second is its base."""

FUNCTIONS = {
    **{name: name for name in ARGUMENTS},
    **{f"arc{name}": inverse for name, inverse in INVERSES.items()},
    "arsinh": "asinh", "arcosh": "acosh", "artanh": "atanh", "arctan2": "atan2", "cosec": "csc",
    "ln": "log", "power": "pow", "fabs": "abs", "absolute": "abs", "sgn": "sign",
    "minimum": "min", "maximum": "max", "expit": "sigmoid", "logistic": "sigmoid",
}  # fmt: skip
"""Every spelling of a function, with its name in the tree."""

_OTHER_NAMES = {
    "sin": "sine sinus sen seno sinpi", "cos": "cosine cosinus cosin coseno cospi",
    "tan": "tangent tangens tg",
    "cot": "cotangent cotan cotg ctg", "sec": "secant", "csc": "cosecant",
    "asin": "arcsine asine arcsen invsin", "acos": "arccosine acosine invcos",
    "atan": "arctangent arctg atg atn invtan", "sinh": "sh", "cosh": "ch", "tanh": "th tgh",
    "ln": "in loge lne logn logarithm", "log10": "lg", "log2": "ld lb",
    "exp": "expo exponent exponential", "sqrt": "squareroot sqroot", "sqrt or square": "sqr sq",
    "cbrt": "cuberoot", "abs": "absval absolutevalue modulus", "sign": "signum",
}  # fmt: skip
MISNOMERS = {word: name for name, words in _OTHER_NAMES.items() for word in words.split()}
"""What people call a function that is spelled otherwise here, with the spelling to suggest."""

LATEX = {
    "cdot": "TIMES", "times": "TIMES", "div": "OVER", "frac": "FRAC", "dfrac": "FRAC",
    "tfrac": "FRAC", "vert": "BAR", "lvert": "BAR", "rvert": "BAR",
}  # fmt: skip
"""The commands that are neither functions nor letters, with the grammar's name for each."""


def stem_and_index(name: str) -> tuple[str, str]:
    """Split "x1" into x and 1, and "w_a" into w and a."""
    stem, bar, index = name.partition("_")
    if bar:
        return stem, index
    stem = name.rstrip("0123456789")
    return stem, name[len(stem) :]
