"""Each ready scene of a method does what its title says."""

import numpy as np

from thalweg.analysis.search_profile import profile_of
from thalweg.analysis.standings import finish_of
from thalweg.scenes.ready import ready_scenes


def runs(title):
    (ready,) = (ready for ready in ready_scenes() if ready.title.startswith(title))
    return ready.scene.run()


def test_the_wolfe_search_turns_down_short_and_far_trials():
    (run,) = runs("A Wolfe search")
    second = profile_of(run, 1)
    ((low, high),) = second.acceptable
    assert second.trials.min() < low <= second.alpha <= high < second.trials.max()
    assert run.status == "arrived"


def test_conjugate_gradient_takes_two_steps_where_steepest_descent_zigzags():
    assert [run.settled for run in runs("Conjugate gradient")] == [2, 28]


def test_lbfgs_costs_under_a_tenth_of_the_best_fixed_step():
    lbfgs, fixed = (finish_of(run).spent("evaluation") for run in runs("L-BFGS"))
    assert lbfgs < fixed / 10


def test_the_trust_region_descends_and_pure_newton_climbs():
    region, newton = runs("A trust region")
    assert region.status == "arrived"
    assert np.all(np.diff(region.loss) <= 0)
    assert newton.loss[-1] > newton.loss[0]


def test_nelder_mead_gets_through_a_crease():
    simplex, steepest = runs("Nelder-Mead")
    assert simplex.status == "arrived"
    assert steepest.distance[-1] > 1


def test_coordinate_descent_solves_separate_variables_one_by_one():
    coordinate, steepest = runs("Coordinate descent")
    assert coordinate.settled == 2
    assert steepest.steps > 10


def test_projection_slides_along_the_wall_to_the_constrained_minimum():
    (run,) = runs("Projection")
    assert np.isclose(run.path.sum(axis=1), 3).sum() > 10
    assert np.allclose(run.minimum, (3 / 11, 30 / 11))
