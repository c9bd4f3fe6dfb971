import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from georeduce_core.errors import InputError, StudyError
from georeduce_core.points import Points
from georeduce_core.sampling import corners, latin_hypercube, plain_random, values_at
from georeduce_core.study import Study
from georeduce_core.study_file import built_in, load_study

from .support import ROOT, ranged, study, study_data


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({"slab": {"thicknes": 0.2}}, ["slab", "thicknes = 0.2", "thickness, modulus"]),
        ({"colour": "red"}, ['colour = "red"', "layers"]),
        ({"slab": {"thickness": -0.2}}, ["slab.thickness", "-0.2", "from 0.005 to 10 m"]),
        ({"slab": {"modulus": 32}}, ["slab.modulus", "32", "MPa"]),
        ({"slab": {"thickness": "0,2"}}, ["slab.thickness", '"0,2"', "a number"]),
        ({"slab": {"thickness": True}}, ["slab.thickness", "True"]),
        ({"slab": {"thickness": float("nan")}}, ["slab.thickness", "nan"]),
        ({"slab": {"interface": "glued"}}, ["slab.interface", "glued", "smooth", "bonded"]),
        ({"layers": [(1, 50, 0.3), (2, 50, 0.5)]}, ["layers[2].poisson", "0.5", "0.499"]),
        ({"layers": [(1, ranged("E", 200, 50), 0.3)]}, ["layers[1].modulus", "min = 200", "below max = 50"]),
        ({"layers": [(ranged("t", -1, 2), 50, 0.3)]}, ["layers[1].thickness", "min = -1", "0.001"]),
        ({"layers": [(1, {"name": "E", "min": 5}, 0.3)]}, ["layers[1].modulus.max is missing"]),
        ({"layers": [(1, ranged("E 1", 5, 9), 0.3)]}, ['"E 1"', "letter"]),
        ({"layers": [(1, ranged("K", 5, 9), 0.3)]}, ['"K"', "taken by a result"]),
        ({"layers": []}, ["layers", "from 1 to 200"]),
        ({"load": {"width": 9}}, ["load.width", "9 m", "8 m"]),
        ({"slab": {"width": ranged("B", 1, 9)}, "load": {"width": 2}}, ["load.width", "2 m", "1 m"]),
        (
            {"slab": {"thickness": ranged("h", 0.1, 0.2)}, "layers": [(ranged("H", 1, 2), 5, 0.3)]},
            ['"H"', '"h"', "case"],
        ),
        ({"slab": {"width": ranged("B", 4, 9)}, "reduced": {"points": [0, 1, 2]}}, ["relative_points"]),
        ({"reduced": {"points": [0, 1]}}, ["reduced.points", "at least 3"]),
        ({"reduced": {"points": [0, 1, 1, 2]}}, ["reduced.points", "1 is listed twice"]),
        ({"reduced": {"points": [0, -1, 2]}}, ["reduced.points[2]", "-1"]),
        ({"boundary": {"side": 3}}, ["boundary.side", "3 m", "4.04"]),
        ({"boundary": {"side": 5}}, ["8 m", "boundary.side = 5"]),
        ({"load": {"width": "slab"}, "reduced": {"model": "winkler", "slab_stiffness": "fitted"}}, ["EJ cannot be"]),
    ],
)
def test_a_mistake_names_the_key_the_value_and_what_is_allowed(parts, words):
    with pytest.raises(StudyError) as caught:
        study(**parts)
    assert [word for word in words if word not in str(caught.value)] == []


JUNK = st.recursive(
    st.one_of(st.booleans(), st.floats(), st.integers(), st.text(max_size=4)),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["name", "min", "max", "x"]), inner),
    max_leaves=4,
)


@given(st.sampled_from(["slab.width", "slab.poisson", "load.width", "reduced.points", "layers", "slab", "title"]), JUNK)
def test_any_value_gives_a_study_or_a_study_error(key, junk):
    data = study_data()
    section, _, name = key.rpartition(".")
    (data[section] if section else data)[name] = junk
    try:
        parsed = Study.parse(data)
    except StudyError as error:
        assert key.split(".")[0] in str(error) or "load.width" in str(error)
    else:
        assert Study.parse(parsed.model_dump(mode="json")) == parsed


def test_built_in_studies_are_ordinary_files(tmp_path):
    assert {"paper-a", "paper-b", "paper-c", "starter"} <= set(built_in())
    for name, text in built_in().items():
        (tmp_path / "copy.toml").write_text(text, encoding="utf-8-sig", newline="\r\n")
        assert load_study(tmp_path / "copy.toml") == load_study(name)


def test_the_core_knows_no_study_by_name_and_nothing_of_spreadsheets():
    for path in (ROOT / "georeduce_core").rglob("*.py"):
        assert not re.search(r"paper-[abc]|xl_addin|xlsxwriter|\bprint\(", path.read_text(encoding="utf-8")), path


def test_values_are_matched_in_any_case_and_checked():
    paper = load_study("paper-a")
    assert paper.checked({"e_1": 60, " H": 0.25}) == {"h": 0.25, "E_1": 60.0}
    for values, message in [
        ({"h": 0.2}, "missing: E_1 must be a number from 50 to 200 MPa"),
        ({"h": 0.3, "E_1": 60}, "h must be a number from 0.15 to 0.25 m, not 0.3"),
        ({"h": 0.2, "H": 0.2, "E_1": 60}, "h is given twice"),
        ({"h": 0.2, "E": 60}, "its inputs: h, E_1"),
    ]:
        with pytest.raises(InputError, match=message):
            paper.checked(values)


def test_winkler_is_not_fitted_beside_the_slab():
    points = Points.of(study(reduced={"model": "winkler", "points": [5, 0, 2, 4]}))
    assert (points.marks, points.fitted) == ((0, 2, 4, 5), (True, True, True, False))


def test_default_points_cross_the_bowl_and_ignore_how_layers_are_split():
    def places(**parts):
        wide = study(slab={"width": 40}, **parts)
        return Points.of(wide).positions(wide.case({}))

    found = places()
    assert found[0] == 0 and 3 < found[12] < 6 and found[13:] == [25, 30, 40]
    assert places(layers=[(1, 100, 0.25), (2, 100, 0.25)]) == pytest.approx(found, rel=1e-12)
    assert places(load={"width": "slab"})[12] == 20


@given(st.integers(1, 5), st.integers(1, 50), st.integers(0, 100))
def test_a_latin_hypercube_has_one_case_in_every_slice(dimensions, count, seed):
    design = latin_hypercube(dimensions, count, np.random.default_rng(seed))
    assert (np.sort(np.floor(design * count), axis=0) == np.arange(count)[:, None]).all()
    assert (design == latin_hypercube(dimensions, count, np.random.default_rng(seed))).all()


def test_samples_stay_in_range_and_corners_reach_its_ends():
    paper, rng = load_study("paper-c"), np.random.default_rng(0)
    ends = values_at(paper, corners(3, 100, rng)).columns()
    inside = values_at(paper, plain_random(3, 100, rng)).columns()
    for item in paper.inputs:
        assert sorted(ends[item.name]) == [item.min] * 4 + [item.max] * 4
        assert item.covers(inside[item.name]).all()


def test_keys_and_words_in_any_letter_case():
    typed = study_data(slab={"Shape": "Circle "}, load={"width": "SLAB"}, reduced={"model": "Winkler"}, Title="A Tank")
    plain = study(slab={"shape": "circle"}, load={"width": "slab"}, reduced={"model": "winkler"}, title="A Tank")
    assert Study.parse(typed) == plain
    with pytest.raises(StudyError, match="twice"):
        study(slab={"Width": 3})
