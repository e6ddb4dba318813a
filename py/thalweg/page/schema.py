"""The types of the requests' arguments and replies. Only mypy and the build import this file.

scripts/building/boundary.py makes JavaScript's types from it, and the validation of what the
sandbox replies. That validation cuts a text at 600 characters, and wants a float finite, an int
from 0 to 10¹², a list of at most 1,000 items and a mapping of at most 24 names, unless an
annotation says otherwise.
"""

import sys
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, NamedTuple, NotRequired, TypeAlias, TypedDict, get_args

import numpy as np
from numpy.typing import NDArray

from thalweg.analysis.series import Scale
from thalweg.analysis.standings import Standing, Unit
from thalweg.basics.arrays import Array
from thalweg.optimizers.geometry.shapes import Kind, Role


class Most(NamedTuple):
    """A maximum length. A longer text is cut, and a longer list or mapping is refused."""

    length: int


class Holds(NamedTuple):
    """A JavaScript condition on the value `x`, the request's `args` and the whole `reply`."""

    condition: str


class Replaced(NamedTuple):
    """Marks a value that the sandbox is not trusted with. The page gets `by` instead."""

    by: object = None


class Narrowed(NamedTuple):
    """The TypeScript type of a value, where Python's is wider."""

    type: str


def _length(length: object) -> Holds:
    return Holds(f"x.length === {length}")


def _lengths(least: object, most: object) -> Holds:
    return Holds(f"x.length >= {least} && x.length <= {most}")


def _within(low: object, high: object) -> Holds:
    return Holds(f"x >= {low} && x <= {high}")


def _all_within(low: object, high: object) -> Holds:
    return Holds(f"x.every((x) => {_within(low, high).condition})")


_VARIABLES, _MOST_STEPS = "(args.scene ?? args).start.length", "(args.scene?.max_steps ?? 0)"
_CELLS = "reply.axes[0].values.length * (reply.axes[1]?.values.length ?? 1)"

Bytes: TypeAlias = NDArray[np.uint8]
Singles: TypeAlias = NDArray[np.float32]
Point: TypeAlias = Sequence[float]
Name: TypeAlias = Annotated[str, Most(60)]
Line: TypeAlias = Annotated[str, Most(200)]
Value: TypeAlias = float | bool | Annotated[str, Holds(r"/^\P{C}{0,60}$/u.test(x)")] | None
Settings: TypeAlias = Mapping[str, Value]
Moderate: TypeAlias = Annotated[float, _within(-1e150, 1e150)]
Position: TypeAlias = Annotated[Point, Most(10_000), _length(_VARIABLES)]
Color: TypeAlias = Annotated[str, Holds("/^#[0-9a-f]{3,8}$/i.test(x)")]
Place: TypeAlias = Annotated[Sequence[Moderate], _length(2)]
LandscapeSpec: TypeAlias = Annotated[
    Mapping[str, Any], Narrowed("{ kind: string } & Record<string, any>")
]
MathElement: TypeAlias = Annotated[list[Any], Narrowed("[string, ...any[]]")]
Document: TypeAlias = dict[str, Any]
"""A deck, a task or an attempt, in its stored format."""
Status: TypeAlias = Annotated[
    str, Holds("/^(arrived|left|stationary|stalled|ended|stopped|undefined)$/.test(x)")
]


# Scenes and controls


class Change(TypedDict):
    step: Annotated[int, _within(0, 1e6)]
    settings: Settings


class Schedule(TypedDict):
    shape: Name
    length: int
    warmup: NotRequired[int]
    final: NotRequired[float]
    power: NotRequired[float]


class Ball(TypedDict):
    number: int
    method: str
    code: NotRequired[str]
    name: NotRequired[str]
    path: NotRequired[list[Point]]
    settings: Settings
    start: Point | None
    changes: list[Change]
    schedule: Schedule | None
    batch: int | None
    shuffle: bool


class SceneOutline(TypedDict):
    landscape: LandscapeSpec
    balls: list[Ball]
    start: Point


class CodeBall(TypedDict):
    method: str
    code: str


class CodeScene(TypedDict):
    landscape: LandscapeSpec
    balls: list[CodeBall]


class Scene(SceneOutline):
    noise: float
    seed: int
    stop: str
    tolerance: float | None
    fence: bool
    max_steps: int


class Option(TypedDict):
    value: str
    label: str


class ValueOption(TypedDict):
    value: Value
    label: Line


class SliderControl(TypedDict):
    """A slider without a `step` is logarithmic. `onlyWith` is a setting's name and its values."""

    widget: Literal["slider"]
    label: Name
    symbol: Annotated[str, Most(12)]
    synonym: Annotated[str, Most(30)]
    folded: bool
    low: Moderate
    high: Moderate
    suggested: float
    step: Moderate | None
    nudge: Moderate | None
    onlyWith: (
        Annotated[list[Any], Holds("x.every((y) => y === null || typeof y !== 'object')"), Most(9)]
        | None
    )


class ChoiceControl(TypedDict):
    widget: Literal["choice", "switch"]
    label: Annotated[str, Most(80)]
    folded: bool
    suggested: Value
    options: Annotated[list[ValueOption], Most(24)]


_HAS_NOTCHES = Holds(
    "x.step === null ? x.nudge === null && x.low > 1e-150 && x.high >= 2 * x.low : x.step > 0 && "
    "[x.step, x.nudge ?? x.step].map((gap) => (x.high - x.low) / gap)"
    ".every((notches) => notches >= 1 && notches <= 1e4)"
)
Control: TypeAlias = Annotated[SliderControl, _HAS_NOTCHES] | ChoiceControl
Controls: TypeAlias = Mapping[str, Control]


class Text(TypedDict):
    text: Annotated[str, Most(10_000)]


class Accepted(TypedDict):
    pass


# Landscapes and their pictures


class MapWindow(TypedDict):
    center: Sequence[Moderate]
    halfWidth: Annotated[float, _within(1e-150, 1e150)]


class Minimum(TypedDict):
    at: Sequence[Moderate]
    lowest: bool


class StepLimits(TypedDict):
    usual: int
    most: int


class LandscapeInfo(TypedDict):
    """`shape` has the landscape's own controls. `sign` is −1 where f is maximized."""

    spec: LandscapeSpec
    title: str
    window: MapWindow
    names: Sequence[str]
    axes: Sequence[str]
    pictures: list[str]
    start: Point
    minima: list[Minimum]
    saddles: Sequence[Point]
    facts: str
    box: str
    shape: Controls
    methods: Mapping[str, Controls]
    refusals: dict[str, str]
    offered: list[str]
    racers: list[str]
    noise: SliderControl
    tolerances: dict[str, float]
    usualStop: str
    stops: dict[str, str]
    steps: StepLimits
    sign: float
    floors: Sequence[Point]
    rows: int
    hasMinimum: bool
    isQuadratic: bool


class CheckedScene(TypedDict):
    scene: Scene
    landscapeInfo: LandscapeInfo


class ContourLabel(TypedDict):
    text: Name
    right: float
    up: float
    angle: float


_Lines: TypeAlias = Annotated[Singles, _lengths(0, 4e6)]
_Veil: TypeAlias = tuple[Color, float]


class PlacedName(TypedDict):
    text: Name
    at: Place


class RegionOutline(TypedDict):
    """Places run from −1 to 1 across the window. pictures/region.py says what each part is."""

    ruledOut: _Lines
    veil: _Veil
    edge: _Lines
    borders: _Lines
    touching: _Lines
    gold: Color
    names: list[PlacedName]


class MapPicture(TypedDict):
    pixels: Annotated[
        Bytes, _lengths(4, 4 * 4096**2), Holds("Number.isInteger(Math.sqrt(x.length / 4))")
    ]
    contours: _Lines
    labels: NotRequired[list[ContourLabel]]
    region: RegionOutline | None


_Points: TypeAlias = Annotated[Array, _lengths(0, 100_000)]
_InSpace: TypeAlias = Annotated[Singles, _lengths(0, 3e6), Holds("x.length % 3 === 0")]


class CurveRegion(TypedDict):
    """`ruledOut` has the start and end of each infeasible interval, in turn."""

    ruledOut: _Points
    edges: _Points
    veil: _Veil


class CurvePicture(TypedDict):
    """`y` is NaN where the line breaks. `undefined` has the two ends of each gap in turn."""

    x: _Points
    y: Annotated[Array, _length("reply.x.length")]
    bottom: float
    top: Annotated[float, Holds("x > reply.bottom")]
    undefined: _Points
    region: CurveRegion
    minima: list[Annotated[Minimum, Holds("x.at.length === 2")]]
    colors: Annotated[list[Color], _lengths(2, 100)]


class AlongExtremum(TypedDict):
    """`words` are its letter, kind, point, f and multiplier."""

    at: Point
    isTop: bool
    words: Sequence[str]


class Along(TypedDict):
    """`line` has the length and f of each place in turn, and `places` its two variables."""

    line: Array
    places: Array
    extent: Point
    extrema: list[AlongExtremum]
    caption: str


class Mesh(TypedDict):
    points: _InSpace
    normals: Annotated[Singles, _length("reply.points.length")]
    triangles: Annotated[Bytes, _lengths(0, 24e6), Holds("x.length % 12 === 0")]


class HeightTick(TypedDict):
    text: Name
    height: float


class Landmarks(TypedDict):
    minima: Annotated[_InSpace, _lengths(0, 3000)]
    lowest: list[bool]
    saddles: Annotated[_InSpace, _lengths(0, 3000)]
    ticks: list[HeightTick]
    logarithmic: bool
    bearing: float


class Ground(Mesh, Landmarks):
    pass


class LiftedTrail(TypedDict):
    points: _InSpace


class SurfaceRegion(TypedDict):
    outline: RegionOutline | None


class SurfaceColors(TypedDict):
    pixels: Bytes
    shades: int


class TaylorModels(TypedDict):
    """Lines on the graph of f, with x and the height of each point in turn."""

    tangent: _Points
    parabola: _Points
    plumb: _Points


class Plane(TypedDict):
    origin: Position
    directions: Annotated[Sequence[Position], _length(2)]


class FramedPlane(TypedDict):
    plane: Plane
    window: Annotated[MapWindow, Holds("x.center.length === 2")]


class Slice(FramedPlane):
    axes: Annotated[Sequence[Name], _length(2)]
    minima: list[Annotated[Minimum, Holds("x.at.length === 2")]]
    saddles: Sequence[Place]
    label: Name
    caption: str


class Projection(TypedDict):
    path: Annotated[Array, _lengths(2, f"2 * ({_MOST_STEPS} + 1)"), Holds("x.length % 2 === 0")]


_ByDirection: TypeAlias = Annotated[Array, _length(f"reply.steps.length * {_VARIABLES}")]


class Modes(TypedDict):
    """Each table has a row per entry of `steps`, least curvature first. Errors are log₁₀."""

    curvatures: Annotated[Array, _length(_VARIABLES), _all_within(5e-324, 1.7e308)]
    steps: Annotated[Array, _lengths(1, 401), _all_within(0, _MOST_STEPS)]
    errors: _ByDirection
    peaks: Annotated[Array | None, Replaced()]
    limits: Annotated[tuple[float, float], _all_within(-400, 400)]
    measured: _ByDirection
    rates: Annotated[Array | None, Replaced()]
    envelopes: Annotated[Array | None, Replaced()]
    caption: str


# Runs


_ByUnit = Annotated[dict[Unit, Line], Holds(" && ".join(f"'{u}' in x" for u in get_args(Unit)))]


class Finish(TypedDict):
    """`analysis.standings.Finish`, with the bounds that the sandbox's replies must keep."""

    status: Status
    brief: Name
    settled: Annotated[int, _within(0, _MOST_STEPS)] | None
    trapped: bool
    loss: float | None
    extras: Annotated[Sequence[Annotated[str, Most(20)]], Most(3)]
    evaluations: int | None
    rows: int | None
    epochs: float | None
    rows_each: int | None
    violation: Annotated[float, _within(0, sys.float_info.max)]


class RemedyScene(TypedDict, total=False):
    """What a remedy may change in the scene. Only a built-in method's may turn off the fence."""

    max_steps: int
    batch: None
    fence: Annotated[bool, Holds("args.scene.balls[0].code === undefined")]


class Remedy(TypedDict):
    label: str
    scene: RemedyScene
    settings: Mapping[str, float]
    method: Annotated[Literal["SVRG"], Holds("args.scene.balls[0].code === undefined")] | None


class Ending(TypedDict):
    status: Status
    sentence: Line
    brief: Name
    evaluations: Annotated[str, Most(80)]
    spent: _ByUnit
    explanation: str
    finish: Finish | None
    remedy: Remedy | None


_ByStep: TypeAlias = Annotated[Array, _length("reply.steps + 1")]


class OnCurve(TypedDict):
    """A run in one variable, on the graph of f. `points` has x and f of each iterate in turn."""

    points: Annotated[Array, _length("2 * (reply.steps + 1)")]
    usesCurvature: bool


class Series(TypedDict):
    """One entry of the chart's menu. Without `values`, it has a line for each variable."""

    name: Name
    title: Name
    label: Name
    values: _ByStep | None
    scale: Scale
    note: NotRequired[Line]
    omitted: NotRequired[Annotated[Sequence[int], Most(1)]]


class Run(TypedDict):
    """`ending` is None until it is known. A costly measure has NaN at steps that it passes over.

    `cost` is the evaluations so far, `rows` the rows of data read so far, `epoch` the steps in one,
    and `corners` the box that holds the path. `shifted` ends at the last shifted step.
    """

    steps: Annotated[int, _within(0, _MOST_STEPS)]
    path: Annotated[Array, _length(f"{_VARIABLES} * (reply.steps + 1)")]
    loss: _ByStep
    heldOut: NotRequired[_ByStep]
    epoch: Annotated[float, _within(1e-9, 1e9)] | None
    series: Annotated[list[Series], Most(20)]
    cost: Annotated[_ByStep, Holds("x.every((n, k) => n >= (x[k - 1] ?? 0) && n < 1e12)")]
    rows: NotRequired[
        Annotated[_ByStep, Holds("x.every((n, k) => n >= (x[k - 1] ?? 0) && n < 1e15)")]
    ]
    corners: Annotated[Sequence[Position], _length(2)] | None
    shifted: Annotated[Bytes, _lengths(1, "reply.steps + 1")]
    curve: NotRequired[OnCurve]
    ending: Ending | None


class Iterates(TypedDict):
    labels: Annotated[
        list[Annotated[str, Most(300)]], Most(10**6), _lengths(1, f"2 * {_VARIABLES} + 64")
    ]
    values: Annotated[Array, _lengths(0, "args.count * reply.labels.length")]
    note: str


class Limit(TypedDict):
    lr: float | None
    exact: bool
    best: Settings | None


class Caveats(TypedDict):
    caveats: list[str]


class Entrant(TypedDict):
    number: int
    name: str
    start: Point
    finish: Finish


class Standings(TypedDict):
    standings: list[Standing]
    note: str


class StepShape(TypedDict):
    kind: Kind
    role: Role
    label: Annotated[str, Most(40)]
    points: Annotated[Array, _lengths(1, 1000), Holds("x.length % 2 === 0")]


class Closeup(TypedDict):
    step: Annotated[int, _within(0, "args.step")]
    at: Annotated[Array, _length(2)]
    shapes: Annotated[list[StepShape], Most(40)]
    headline: Name
    sentence: str
    rows: Annotated[list[tuple[Name, Line]], Most(40)]
    facts: Annotated[list[tuple[Name, Line]], Most(40)]
    isLast: bool


_AlongRun: TypeAlias = Annotated[Array, _lengths(1, f"{_MOST_STEPS} + 1")]


class Offset(TypedDict):
    caption: Annotated[str, Most(80)]
    offset: _AlongRun
    envelope: _AlongRun | None


class Offsets(TypedDict):
    directions: Annotated[list[Offset], Most(2)]


class SearchPlot(TypedDict):
    """φ at even gaps from α = 0 to `reach`, as its rise above φ(0). NaN where f is undefined.

    `demanded` is the slope of the sufficient-decrease line, and `steepest` the greatest |φ′| that
    the curvature condition allows. `acceptable` has the two ends of each stretch in turn.
    """

    label: Annotated[str, Most(30)]
    start: Annotated[str, Most(40)]
    reach: Annotated[float, _within(1e-300, 1e300)]
    curve: Annotated[Array, _lengths(1, 400)]
    limits: tuple[float, float]
    slope: float
    demanded: float | None
    steepest: float | None
    acceptable: Annotated[Array, _lengths(0, 1000), _all_within(0, 1.7e308)]
    trials: Annotated[Array, _lengths(0, 1000), _all_within(5e-324, 1.7e308)]
    rises: Annotated[Array, _length("reply.plot.trials.length")]
    slopes: Annotated[Array, _length("reply.plot.trials.length")]
    taken: Annotated[int, _within(0, 1000)] | None


class SearchProfile(TypedDict):
    sentence: str
    plot: SearchPlot | None


class Theory(TypedDict):
    scope: Annotated[str, Narrowed('"exact" | "local"'), Holds("/^(exact|local)$/.test(x)")] | None
    rows: Annotated[list[Annotated[list[Line], Most(4)]], Most(24)]
    notes: Annotated[list[str], Most(6)]
    best: Settings | None
    lines: dict[str, _AlongRun] | None
    floor: float | None


class Sharpness(TypedDict):
    curvature: _AlongRun
    limit: _AlongRun | None
    label: Annotated[str, Most(80)]


# Many runs

_SQUARE_OR_STRIP = Holds(
    f"{_VARIABLES} > 1 ? Number.isInteger(Math.sqrt(x.length / 4)) "
    ": x.length % 4 === 0 && x.length <= 4 * 2048"
)


class Basins(TypedDict):
    pixels: Annotated[Bytes, _lengths(4, 4 * 512**2), _SQUARE_OR_STRIP]
    legend: str


class Cloud(TypedDict):
    members: Annotated[int, _within(0, 300)]
    withOutline: str
    withoutOutline: str
    steps: Annotated[Array, _lengths(1, 1100)]
    frames: Annotated[Array, _length("2 * reply.members * reply.steps.length")]
    outlines: Annotated[list[Array], Most(0)]
    outlineOf: Annotated[Array, _length("reply.steps.length")]
    inside: Annotated[Array, _length("reply.steps.length")]


_Ticks: TypeAlias = Annotated[
    list[tuple[Annotated[float, _within(-1, 2)], Annotated[str, Most(20)]]], Most(20)
]
_ByCell: TypeAlias = Annotated[Array, _length(_CELLS)]


class TuningAxis(TypedDict):
    name: str
    values: Annotated[Array, _lengths(2, 256), Holds("x.every(Number.isFinite)")]
    ticks: _Ticks


class Coloring(TypedDict):
    label: Name
    ticks: _Ticks
    tone: _ByCell
    pixels: Annotated[Bytes, _length(f"4 * {_CELLS}")]


class Swatch(TypedDict):
    label: Name
    color: Color


class TuningCells(TypedDict):
    unfinished: Annotated[Bytes, _length(_CELLS), _all_within(0, 2)]
    steps: _ByCell
    settled: _ByCell
    loss: _ByCell


class TuningGuides(TypedDict):
    boundary: Annotated[list[_Points], Most(100)]
    best: Annotated[list[float], Most(2)] | None
    exact: bool


class TuningMap(TypedDict):
    axes: Annotated[
        list[TuningAxis],
        _length("args.names.length"),
        Holds("x.every(({ name }, i) => name === args.names[i])"),
    ]
    colorings: Annotated[dict[str, Coloring], Holds("'steps' in x && 'loss' in x")]
    suggested: Annotated[str, Holds("x === 'steps' || x === 'loss'")]
    best: str
    best_at: Annotated[list[float], Most(2)]
    partial: bool
    bar: Annotated[Bytes, _length(4 * 64)]
    unfinished: Annotated[list[Swatch], _length(3)]
    cells: TuningCells
    theory: TuningGuides | None


class Progress(TypedDict):
    share: Annotated[float, _within(0, 1)]


class Tuned(Progress, total=False):
    """A draft has only the share of the search that is done."""

    settings: Mapping[str, float]
    best: Line
    results: _ByUnit
    good: Annotated[str, Most(80)]
    budget: Line
    finish: Finish
    method: str


# A visitor's method


class Source(TypedDict):
    source: str


class MethodSource(Source):
    template: str


class ReadyLoop(TypedDict):
    title: str
    code: str | None


class ReadyLoops(TypedDict):
    loops: list[ReadyLoop]


class OwnMethod(TypedDict):
    title: Annotated[str, Most(40)]
    controls: Controls
    isLoop: bool


class Rival(TypedDict):
    """The page's own Python checks this ball before it joins the race."""

    method: Annotated[str, Holds("x === args.method")]
    settings: Settings
    changes: Annotated[list[Change], Most(5000)]
    schedule: Schedule | None


class Parting(TypedDict):
    step: Annotated[int, _within(0, _MOST_STEPS)] | None
    verdict: str
    cause: str
    variables: Annotated[list[Name], Most(2)]
    positions: Annotated[list[Annotated[list[Annotated[str, Most(30)]], Most(2)]], Most(2)]
    notes: Annotated[list[str], Most(4)]
    rival: Rival


# A visitor's function


class LayoutPart(TypedDict):
    key: Name
    shape: Annotated[list[int], Most(8)]


class Layout(TypedDict):
    kind: Name
    parts: Annotated[list[LayoutPart], Most(10_000)]


class FunctionFacts(TypedDict):
    """What running the code adds to a function's spec, and the stopping rule that suits it."""

    layout: Layout
    start: Annotated[Point, Most(10_000)]
    safe_step: float
    constants: Mapping[str, float]
    rows: Annotated[int, _within(0, 10**7)]
    stop: Annotated[str, Holds("/^(distance|gradient)$/.test(x)")]


class Derivatives(TypedDict):
    sentence: str
    byAutograd: bool


# Formulas, tables and models


class CheckResult(TypedDict):
    name: str
    claim: str
    passed: bool
    error: str
    measured: str
    expected: str
    tolerance: str
    detail: str


class CheckResults(TypedDict):
    results: list[CheckResult]


class FormulaDetails(TypedDict):
    echo: MathElement
    constraints: list[MathElement]
    defaults: dict[str, float]
    summary: str
    checks: list[CheckResult]


class CarriedOver(TypedDict):
    constants: Mapping[str, float] | None
    center: Point | None
    subject_to: NotRequired[None]
    names: NotRequired[list[str]]
    maximize: NotRequired[bool]


class Kept(TypedDict):
    key: str


class Dataset(Kept):
    packed: str


class Matrix(TypedDict):
    spec: LandscapeSpec
    dataset: Dataset | None


class MatrixDetails(TypedDict):
    a: str
    b: str
    summary: str


class ReaderChoice(TypedDict):
    keyword: str
    label: str
    options: list[Any]


class ReaderMenu(ReaderChoice):
    value: str | None


class PreviewColumn(TypedDict):
    name: str
    short: str
    measure: str
    role: str


class PreviewRow(TypedDict):
    number: int
    cells: list[str]


class LeftOutLine(TypedDict):
    place: str
    reason: str
    text: str


class LeftOut(TypedDict):
    title: str
    rows: list[LeftOutLine]


class Preview(TypedDict):
    """None among the `rows` is the gap between a table's first and last ones."""

    summary: str
    numbering: str
    columns: list[PreviewColumn]
    rows: list[PreviewRow | None]
    remarks: list[str]
    notes: list[str]
    leftOut: LeftOut | None


class Reading(TypedDict, total=False):
    """The result of reading a table, as far as it got. Each request fills in some fields."""

    offered: list[ReaderMenu]
    question: ReaderChoice
    problem: str
    columns: list[Any]
    chosen: list[str]
    templates: list[Any]
    template: str | None
    slips: list[str]
    bars: list[Option]
    sigma: str | None
    landscape: LandscapeSpec
    packed: str | None
    ball: Ball
    report: str
    preview: Preview
    classifiable: list[str]
    table: dict[str, Any]
    usable: list[str]
    remarks: list[str]


class FitColumn(TypedDict):
    name: str
    about: str


class FitDetails(TypedDict):
    """`best` has each value and standard error in full, and `rounded` to the error's digits."""

    columns: list[FitColumn]
    parameters: Sequence[str]
    rows: str
    losses: list[Option]
    loss: list[MathElement]
    legend: str
    best: list[list[str]] | None
    rounded: list[list[str]] | None
    equation: MathElement
    copied: str
    scores: list[list[str]]
    isLocal: bool
    remarks: list[str]
    solver: str
    conditioning: NotRequired[str]


class FitStanding(TypedDict):
    ball: int
    step: int
    cells: list[list[str]]
    scores: list[str]


class ModelBall(TypedDict):
    number: int
    line: Array | None
    predicted: NotRequired[Array]


class Classes(TypedDict):
    names: Sequence[str]
    colors: Sequence[str]
    markers: Sequence[Sequence[int]]
    axis: int | None
    wrong: Bytes
    of: Bytes


class Scatter(TypedDict):
    """Points at (`across`, `up`), with error `bars`. `heldOut` is 1 for a held-out point."""

    axes: Sequence[str]
    extent: Point
    across: Array
    up: Array
    bars: Array | None
    heldOut: Bytes
    caption: str


class ModelPicture(Scatter):
    kind: Annotated[str, Narrowed('"curve" | "surface" | "parity"')]
    classes: Classes | None
    balls: list[ModelBall]
    pixels: Bytes | None
    best: Array | None
    equation: str
    scores: list[str]


class Residuals(TypedDict):
    plot: Scatter | None


class NetworkMenus(TypedDict):
    datasets: list[Option]
    activations: list[Option]
    losses: list[Option]


class TableFacts(TypedDict):
    sentences: list[str]
    preview: Preview
    reading: ReaderChoice | None
    """The question whether the target is classes or numbers, if it could be either."""


# Sharing and teaching


class Captions(TypedDict):
    title: str
    equation: MathElement | None
    conditions: str
    balls: list[str]


class OpenedFile(TypedDict):
    fragment: str
    dataset: Dataset | None


class DeckFile(Text):
    tables: dict[str, str]


class MinimumOption(TypedDict):
    value: Point
    label: str


class TaskOffers(TypedDict):
    controls: dict[str, str]
    minima: list[MinimumOption]


class TaskInfo(TypedDict):
    task: Document
    goal: str
    rules: str
    locked: list[list[str]]
    goalInLink: str


class Attempt(TypedDict):
    score: float | None
    text: str
    met: bool


class Sheet(TypedDict):
    summary: str
    choices: list[tuple[int, str]]
    marks: list[Any]
    table: list[list[str]]
    firstAdded: int
    csv: str
    mostSeconds: float


class Refusal(TypedDict):
    """What is kept of an error from the sandbox."""

    message: str
    line: NotRequired[Annotated[int, _within(0, 20_000)] | None]
    unsuited: NotRequired[bool]
    in_function: NotRequired[bool]
