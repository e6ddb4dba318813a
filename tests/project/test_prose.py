import pytest

import thalweg as tw
from building.node import BuildError
from building.prose import prepare_prose


def test_a_rule_is_written_from_its_class_line_by_line():
    velocity, position = tw.Momentum.rule.split("; ")
    assert prepare_prose("{{rule:Momentum}}") == rf"\[{velocity}\]\[{position}\]"


def test_an_unknown_rule_fails_the_build():
    with pytest.raises(BuildError, match="no rule for Adamm"):
        prepare_prose("{{rule:Adamm}}")


def test_only_a_formula_before_punctuation_is_tied_to_it():
    tied = r'\(f(a)\) and <span class="unbroken">\(b\),</span> too'
    assert prepare_prose(r"\(f(a)\) and \(b\), too") == tied
