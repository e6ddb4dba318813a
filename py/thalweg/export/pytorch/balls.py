"""Writes each ball as a PyTorch optimizer: its torch.optim equivalent ("twin"), or our rule."""

from collections.abc import Callable, Mapping
from typing import Any

from thalweg.basics.inputs import InputError
from thalweg.engine.scheduler import SHAPES, Schedule, warmed_up
from thalweg.export import script, source
from thalweg.export.pytorch import ending
from thalweg.export.source import Verbatim, call
from thalweg.optimizers.traits import Twin, traits_of
from thalweg.scenes.scene import Ball, Scene

Settings = Mapping[str, Any]

_RULE = '''
class Autograd(Function):
    """f for a Thalweg method: NumPy arrays in and out, with derivatives from autograd."""

    def __init__(self, parameter, closure):
        self.parameter, self.closure = parameter, closure
SHAPES
    def f(self, p):
        return f(torch.tensor(p, dtype=torch.float64)).numpy()[()]

    def grad(self, p):
        self.parameter.data = torch.tensor(p, dtype=torch.float64)
        self.closure()
        return self.parameter.grad.numpy().copy()

    def hess(self, p):
        return torch.autograd.functional.hessian(f, torch.tensor(p, dtype=torch.float64)).numpy()
FACTS

class Rule(torch.optim.Optimizer):
    """Drives a method that torch.optim lacks. Like LBFGS, it may call the closure many times."""

    def __init__(self, params, method):
        self.method, self.k = copy.copy(method), 0
        super().__init__(params, dict(vars(method)))

    def step(self, closure):
        [group] = self.param_groups
        [p] = group["params"]
        vars(self.method).update({name: group[name] for name in self.defaults})
        here, self.k = p.detach().numpy().copy(), self.k + 1
        if self.k == 1:
            self.memory = self.method.init(here.copy())
        with np.errstate(all="ignore"):
            step, oracle = type(self.method).step, Autograd(p, closure)
            there, self.memory = step(self.method, oracle, here, self.memory, self.k)
        p.data = torch.tensor(np.array(there, dtype=float))
LANDING'''
_MUON = '''
class Muon(torch.optim.Optimizer):
    """torch.optim.Muon on the weight matrices, and Adam on the biases.

    PyTorch orthogonalizes in bfloat16, so its steps differ from the lab's by some percent.
    """

    def __init__(self, params, lr, momentum):
        super().__init__(params, {"lr": lr, "momentum": momentum})
        [self.p] = self.param_groups[0]["params"]
        self.parts = self.cut(self.p.detach())
        self.muon = torch.optim.Muon([x for x in self.parts if x.ndim == 2], weight_decay=0)
        self.adam = torch.optim.Adam([x for x in self.parts if x.ndim != 2])

    def cut(self, vector):
        likes = list(model.parameters())
        pieces = vector.split([like.numel() for like in likes])
        return [piece.view_as(like) for piece, like in zip(pieces, likes)]

    def step(self, closure):
        closure()
        for part, grad in zip(self.parts, self.cut(self.p.grad)):
            part.grad = grad
        for optimizer in self.muon, self.adam:
            optimizer.param_groups[0].update({n: self.param_groups[0][n] for n in self.defaults})
            optimizer.step()
'''
_WRAPPERS = {"Muon": _MUON}
"""The script's own classes, for twins that cannot take the position as one vector."""
_LANDING = """\
        from thalweg.engine.stepper import after_projection

        self.memory = after_projection(self.memory, here, p.detach().numpy(), project(p).numpy())
"""
_ENDED = """\
        self.ended = isinstance(self.method, Loop) and self.memory.ended
"""
_LEAVES = '''
def leaves(ball):
    """Run the ball in Thalweg, which lets it cross the fence only on its way to a minimum."""
{run}
    return run.status == "left"
'''
_SNAPSHOTS = """
    @property
    def epoch(self):
        return self.closure.epoch

    def full_grad(self, p):
        self.parameter.data = torch.tensor(p, dtype=torch.float64)
        self.closure(whole=True)
        return self.parameter.grad.numpy().copy()
"""
_FACTS = """
    rows = property(lambda self: land.rows)

    def projected(self, p):
        return land.projected(p)

    def batch_grad(self, p, rows):  # The gradient on rows that a loop chooses is Thalweg's.
        return land.batch_grad(p, rows)

    def __getattr__(self, name):  # Your own method may ask for facts such as land.half_width.
        return getattr(land, name)
"""
_RESIDUALS = """
    def linearized(self, p):  # The residuals and their Jacobian are Thalweg's.
        return land.linearized(p)
"""
_PROX = """
    l1 = property(lambda self: land.l1)

    def prox(self, p, lr):  # PyTorch has no proximal step and no corners, so these are Thalweg's.
        return land.prox(p, lr)

    def corner(self, g):
        return land.corner(g)
"""
_REPORT = """\
paths = [path for path, _ in results.values()]  # Each has the shape (steps + 1, {n}).

for name, (path, status) in results.items():
    end = ", ".join(f"{{x:.6g}}" for x in path[-1]{shown})
    print(f"{{name}}: {{status}} at step {{len(path) - 1}}, ({{end}}{more}), f = {{{f}:.6g}}")"""
_MOST_SHOWN = 6


def twin_of(ball: Ball) -> Twin | None:
    """Return the class in torch.optim that is this ball's method."""
    return traits_of(ball.optimizer).twin if ball.code is None else None


def wrappers(scene: Scene) -> list[str]:
    """Return the classes that adapt a twin that cannot take the position as one vector."""
    used = {twin.name for twin in map(twin_of, scene.balls) if twin}
    return [text for name, text in _WRAPPERS.items() if name in used]


def definitions(scene: Scene) -> list[str]:
    """Return the code that runs Thalweg's rules, for the methods that torch.optim lacks."""
    if all(map(twin_of, scene.balls)):
        return []
    coded = [ball for ball in scene.balls if ball.code is not None]
    if scene.noise.sigma and any("batch_grad" in (ball.code or "") for ball in coded):
        raise InputError(
            "The PyTorch script cannot add noise to a loop’s batch_grad. Set the noise to 0, or "
            "export to Python."
        )
    landing = _LANDING * bool(scene.landscape.region) + _ENDED * bool(coded)
    linearizes = any(traits_of(ball.optimizer).needs_residuals for ball in scene.balls)
    facts = _RESIDUALS * (linearizes or bool(coded and scene.landscape.has_residuals))
    draws = any(drawn(scene, ball) for ball in scene.balls)
    facts += _SNAPSHOTS * (draws and any(traits_of(b.optimizer).for_batches for b in scene.balls))
    is_limited = scene.landscape.l1 is not None or bool(scene.landscape.region)
    facts += _PROX * is_limited
    shapes = f"        self.shapes = {scene.landscape.shapes}\n" * bool(coded)
    parts = [
        _RULE.replace("SHAPES", shapes)
        .replace("FACTS", facts + _FACTS * bool(coded))
        .replace("LANDING", landing)
    ]
    if coded or linearizes or is_limited:
        parts.append(f"land = {script.landscape(scene.landscape)}")
    for ball in coded:
        name = source.code_name(ball)
        loaded = script.ball_call(ball, ball.to_data()["settings"], ball.number)
        parts.append(
            f"{name} = {source.long_text(ball.code or '')}\n"
            f"ball_{ball.number} = {loaded}.trusted(land)\n"
            f"method_{ball.number} = ball_{ball.number}.optimizer"
        )
    if coded and scene.criteria.fence and not scene.landscape.known.fence_is_final:
        run = source.indented(f"[run] = {script.scene_call(scene, '[ball]')}.run(trust_code=True)")
        parts.append(_LEAVES.format(run=run))
    return parts


def race(scene: Scene, runs: ending.Runs) -> str:
    """Write the code that runs every ball and prints how each ended."""
    entries = [
        _entry(ball, {**drawn(scene, ball), **ending.rules_for(scene, ball, runs)})
        for ball in scene.balls
    ]
    land, n = scene.landscape, len(scene.start)
    shown, more = (f"[:{_MOST_SHOWN}]", ", ...") if n > _MOST_SHOWN else ("", "")
    value = "f(path[-1])" if land.sign > 0 else "-f(path[-1])"
    report = _REPORT.format(n=n, shown=shown, more=more, f=value)
    return "results = {\n" + source.indented("\n".join(entries)) + f"\n}}\n{report}"


def drawn(scene: Scene, ball: Ball) -> Settings:
    """Return the arguments of descend(...) that draw one ball's mini-batches, if it has any."""
    noise = ending.noise_on(scene, ball)
    return {"batch": noise.batch, "shuffle": noise.shuffle} if noise.batch else {}


def _entry(ball: Ball, rules: Settings) -> str:
    twin, params, settings = twin_of(ball), Verbatim("params"), ball.to_data()["settings"]
    name = source.literal(f"{ball.number}. {ball.optimizer.name}")
    if twin:
        arguments = twin.arguments(**settings)
        module = "" if twin.name in _WRAPPERS else "torch.optim."
        made = call(f"lambda params: {module}{twin.name}", params, named=arguments)
    elif ball.code is None:
        made = call("lambda params: Rule", params, script.method(ball.optimizer))
    else:
        name = f'f"{ball.number}. {{method_{ball.number}.name}}"'
        made = call("lambda params: Rule", params, Verbatim(f"method_{ball.number}"))

    extras: dict[str, object] = {"start": source.vector(ball.start)} if ball.start else {}
    if ball.changes:
        extras["changes"] = _changes(ball, settings, twin.arguments if twin else dict)
    if ball.schedule:
        extras["schedule"] = _schedule(ball.schedule)
    return f"{call(f'{name}: descend', made, named={**extras, **rules})},"


def _schedule(schedule: Schedule) -> Verbatim:
    """Write the schedule's factor on η as a function of the step k."""
    shape, k = SHAPES[schedule.shape], Verbatim("k")
    settings = {name: getattr(schedule, name) for name in shape.settings}
    factor = call(f"lambda k: {shape.factor.__name__}", k, named=settings)
    if not schedule.warmup:
        return factor
    return call(f"lambda k: {warmed_up.__name__}", k, schedule.warmup, factor)


def _changes(ball: Ball, settings: Settings, arguments: Callable[..., Settings]) -> Verbatim:
    """Write what differs after each step with a change, under the optimizer's own names."""
    made: dict[int, dict[str, Any]] = {}
    for step, change in sorted(ball.changes, key=lambda change: change[0]):
        before, settings = arguments(**settings), {**settings, **change}
        after = arguments(**settings).items()
        made.setdefault(step, {}).update({n: v for n, v in after if v != before.get(n, ...)})
    rows = [f"{step}: {source.literal(change)}" for step, change in made.items()]
    return Verbatim(source.bracketed("{", rows, "}"))
