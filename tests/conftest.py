import os

import pytest
from hypothesis import settings

from xl_addin import api

from .support import WORKBOOKS, ranged, study

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """Where every tool is installed, a skipped test is a failed one."""
    report = yield
    if report.skipped and os.environ.get("GEOREDUCE_NO_SKIPS"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session")
def paper_b():
    return api.load_model(WORKBOOKS / "paper-b.json")


@pytest.fixture(scope="session")
def footing():
    """Unlike the paper's: smooth, on default points, with the width, the load and ν ranged."""
    return api.train(
        study(
            title='=1+1 "Footing" & <slab>',
            slab={"width": ranged("B", 2, 4), "thickness": 0.4},
            load={"width": ranged("wall", 0.3, 0.6), "pressure": ranged("p", 50, 900)},
            layers=[(2, ranged("E", 20, 60), ranged("nu", 0.2, 0.35)), (4, 80, 0.3)],
        )
    )
