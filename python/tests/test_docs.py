"""The examples in the docstrings and in the manual."""

import doctest

import numpy as np
import pytest
from support import ROOT

import rnpp

FUNCTIONS = [name for name in rnpp.__all__ if name.islower()]


@pytest.mark.parametrize("name", ["rnpp", *FUNCTIONS, "python.md"])
def test_examples(name: str) -> None:
    if name == "python.md":
        # An example's output ends at a blank line.
        text = (ROOT / "docs" / name).read_text().replace("```", "\n")
    else:
        text = getattr(rnpp, name, rnpp).__doc__ or ""
    examples = doctest.DocTestParser().get_doctest(text, {"np": np, "rnpp": rnpp}, name, None, 0)
    outcome = doctest.DocTestRunner().run(examples)
    assert outcome.attempted > 0
    assert outcome.failed == 0
