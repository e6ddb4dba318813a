"""The training loop, with only the lines that the scene needs."""

import inspect

from thalweg.engine.scheduler import SHAPES, warmed_up
from thalweg.export.pytorch.balls import drawn, twin_of
from thalweg.export.pytorch.ending import Runs, rules_for, stay_for
from thalweg.export.source import bracketed, indented, vector
from thalweg.optimizers.traits import traits_of
from thalweg.scenes.scene import Scene

_POSITION = '''
def position(optimizer, p):
    """Return the lab's position. PyTorch's Nesterov keeps the look-ahead point p + βv instead."""
    group = optimizer.param_groups[0]
    buffer = optimizer.state[p].get("momentum_buffer")
    if group.get("nesterov") and buffer is not None:
        return p.detach() + group["momentum"] * group["lr"] * buffer
    return p.detach().clone()
'''
_BATCHES = '''
def batches(size, shuffle, random):
    """Give each step's rows: all, part of a shuffled epoch, or a draw with replacement."""
    while True:
        if size is None:
            yield torch.arange(len(X))
        elif shuffle:
            yield from torch.tensor(random.permutation(len(X))).split(size)
        else:
            yield torch.tensor((random.random_sample(size) * len(X)).astype(int))
'''
_STAYING = """\
if stay:  # With mini-batches, a ball must stay for as long as it took to get there.
    since = since if ending(path[-1:]) == "arrived" else k + 1
    if since <= {cap:_} and k + 1 - since >= max(stay, since):
        return torch.stack(path[: since + 1]), "arrived\""""
_KEEP_VELOCITY = '''
def keep_velocity(optimizer, p, path):
    """Keep the last step as the velocity when the settings change, as the lab does.

    The lab has η inside the velocity: v = βv − ηg. PyTorch keeps η outside: b = βb + g, and
    v = −ηb, so a new η rescales the whole velocity. Leave this out to get PyTorch's convention.
    """
    group = optimizer.param_groups[0]
    if isinstance(optimizer, torch.optim.SGD) and len(path) > 1:
        v = path[-1] - path[-2]
        optimizer.state[p]["momentum_buffer"] = -v / group["lr"]
        with torch.no_grad():
            p.copy_(path[-1] + group["momentum"] * v if group["nesterov"] else path[-1])
'''


def definitions(scene: Scene, runs: Runs) -> list[str]:
    """Define descend(...), and what it calls."""
    schedules = [ball.schedule for ball in scene.balls if ball.schedule]
    factors = [SHAPES[shape].factor for shape in sorted({each.shape for each in schedules})]
    factors += [warmed_up] if any(each.warmup for each in schedules) else []
    twins = [(ball, traits_of(ball.optimizer)) for ball in scene.balls if twin_of(ball)]
    looks_ahead = any(traits.looks_ahead for _, traits in twins)
    region = scene.landscape.region
    keeps_velocity = any(t.velocity and (b.changes or b.schedule or region) for b, t in twins)
    return [
        *map(inspect.getsource, factors),
        *([_BATCHES] if any(drawn(scene, ball) for ball in scene.balls) else []),
        *([_POSITION] if looks_ahead else []),
        *([_KEEP_VELOCITY] if keeps_velocity else []),
        _descend(scene, runs, looks_ahead=looks_ahead, keeps_velocity=keeps_velocity),
    ]


def _descend(scene: Scene, runs: Runs, *, looks_ahead: bool, keeps_velocity: bool) -> str:
    noise, region = scene.noise, scene.landscape.region
    is_written = scene.landscape.trains and scene.start == scene.landscape.start
    parameters = ["make_optimizer", f"start={'START' if is_written else vector(scene.start)}"]
    before, each, closure = [], [], ["optimizer.zero_grad()"]

    if any(ball.changes or ball.schedule for ball in scene.balls):
        parameters += ["changes=None", "schedule=None"]
        before.append("settings = dict(optimizer.defaults)")
        each += [
            "settings |= (changes or {}).get(k - 1, {})  # Made after so many steps.",
            "optimizer.param_groups[0].update(settings)",
            "if schedule:",
            '    optimizer.param_groups[0]["lr"] *= schedule(k)',
        ]
    has_rules = any(rules_for(scene, ball, runs) for ball in scene.balls)
    ending = f"status = ending(path{', **rules' * has_rules})"
    if keeps_velocity and region:
        each.append("keep_velocity(optimizer, p, path)  # It is the move that was really made.")
    elif keeps_velocity:
        each += ["if changes or schedule:", "    keep_velocity(optimizer, p, path)"]
    draws = any(drawn(scene, ball) for ball in scene.balls)
    if noise or draws:
        before.append("# NumPy's generator gives the very draws that the lab used.")
    if draws:
        parameters += ["batch=None", "shuffle=False"]
        before.append(f"loader = batches(batch, shuffle, np.random.RandomState([{noise.seed}, 1]))")
        each.append("rows = next(loader)")
    takes_snapshots = draws and any(traits_of(b.optimizer).for_batches for b in scene.balls)
    rows = ", slice(None) if whole else rows" if takes_snapshots else ", rows" * draws
    closure += [f"loss = f(p{rows})", "loss.backward()"]
    if noise.sigma:
        before.append(f"noise = np.random.RandomState({noise.seed})")
        each.append(f"draw = torch.tensor({noise.sigma!r} * noise.standard_normal(len(p)))")
        closure.append("p.grad += draw")

    there = "position(optimizer, p)" if looks_ahead else "p" if region else "p.detach().clone()"
    each.append("optimizer.step(closure)")
    if any(ball.code is not None for ball in scene.balls):
        each += ['if getattr(optimizer, "ended", False):', '    return torch.stack(path), "ended"']
    if region:
        each += [f"path.append(project({there}))", "p.data = path[-1].clone()", ending]
        closure += [
            "if k == 1 and not p.grad.isfinite().all():",
            "    p.grad.zero_()  # A start outside may have no slope, and is then only projected.",
        ]
    else:
        each += [f"path.append({there})", ending]
    cap, stays = scene.criteria.max_steps, any(stay_for(scene, ball) for ball in scene.balls)
    steps, last, kept = f"range(1, {cap:_} + 1)", "status", "path"
    if stays:
        parameters.append("stay=0")
        before.append('since = 0 if ending([p.detach()]) == "arrived" else 1')
        each.append(_STAYING.format(cap=cap))
        steps, kept = "itertools.count(1)", f"path[: {cap:_} + 1]"
        last = f"status or (k > {cap:_} and not (stay and since <= {cap:_}))"
    parameters += ["**rules"] * has_rules
    body = [
        '"""Roll one ball, and give its path and how it ended."""',
        "p = torch.tensor(start, requires_grad=True)",
        "optimizer = make_optimizer([p])",
        *before,
        f"\ndef closure({'whole=False' * takes_snapshots}):",
        indented("\n".join([*closure, "return loss\n"])),
        *["closure.epoch = math.ceil(len(X) / (batch or len(X)))"] * takes_snapshots,
        "path = [p.detach().clone()]",
        ending,
        f"for k in {steps}:",
        indented("\n".join([f"if {last}:", "    break", *each])),
        f'return torch.stack({kept}), status or "stopped"',
    ]
    return bracketed("def descend(", parameters, "):") + "\n" + indented("\n".join(body))
