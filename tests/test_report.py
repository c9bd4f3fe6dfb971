import re

import numpy as np
import pytest

from georeduce_core import handbook
from georeduce_core.case import Case, Material
from georeduce_core.comparison.contest import BEST, OURS, PUBLISHED, Contest
from georeduce_core.comparison.published import TRAINING, correlation
from georeduce_core.progress import silent
from georeduce_core.reduced.springs import Loading
from xl_addin import api
from xl_addin.report.page import report_html


def test_the_published_inverse_scores_well_and_still_misses_the_best_fit(paper_b):
    contest = Contest.run(paper_b, 1, silent)
    inverse = contest.recipes[0].inverse
    assert [layer.shape for layer in inverse.network.coefs_] == [(9, 5), (5, 3)]
    # The paper's R is 0.997; ours varies by about 0.002 with the seed.
    assert correlation(inverse(inverse.inputs[:TRAINING]), inverse.targets[:TRAINING]) == pytest.approx(
        0.997, abs=0.003
    )
    median = {name: np.median(contest.entries[name][0].errors["G"]) for name in (PUBLISHED, OURS)}
    assert median[OURS] < 0.0005 and median[PUBLISHED] > 0.03
    for (entry,) in contest.entries.values():
        assert (entry.misfit >= contest.entries[BEST][0].misfit - 1e-9).all()

    page = report_html([contest])
    assert page.count("<img") == 10 and not re.search(r'(src|href)="(?!data:)', page)
    assert all(words in page for words in ("6 deflections", "Modified Vlasov", "Assumed", "figure 16"))


def test_any_model_gets_the_report(footing, tmp_path):
    api.report(tmp_path / "footing.html", [footing], seeds=1)
    page = (tmp_path / "footing.html").read_text(encoding="utf-8")
    assert "&amp; &lt;slab&gt;" in page and page.count("<img") == 10 and "nan" not in re.sub("<img.*?>", "", page)


@pytest.mark.parametrize(("line", "gamma"), [(True, 0.507), (False, 0.395)])
def test_modified_vlasov_against_vallabhan_and_das(line, gamma):
    """Their 1991 example, read second-hand in ebbef2p-python: L 100, E 432,000, I 2.25; soil 144, ν 0.2, depth 25."""
    case = Case(50, Material(3, 432_000, 0), False, 50, 1, (Material(25, 144, 0.2),))
    assert handbook.modified_vlasov(case, Loading(50, 50, 1, line))[1] == pytest.approx(
        gamma, abs=0.001
    )  # their digits


def test_the_other_handbook_formulas_by_hand():
    case = Case(1, Material(1, 12 * 8 * 100 * 4096, 0), False, 1, 1, (Material(1, 100, 0.25), Material(3, 100, 0.25)))
    assert handbook.vesic(case).k == pytest.approx(0.65 / 2 * 100 / 0.9375 / 2)
    assert (handbook.vlasov(case).k, handbook.vlasov(case).G) == pytest.approx((120 / 4, 40 * 4 / 3))
    assert (handbook.horvath(case).k, handbook.horvath(case).G) == pytest.approx((25, 80))
