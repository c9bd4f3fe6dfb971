"""Our solver against OpenSees and plain scikit-fem, and how it scales."""

import subprocess
import sys
from functools import cache
from statistics import median

import numpy as np
from skfem import Basis, ElementTriP2, ElementVector, FacetBasis, LinearForm, condense, solve
from skfem.models.elasticity import lame_parameters, linear_elasticity

from georeduce_core.comparison.paper_mesh import paper_mesh
from georeduce_core.dataset import solve_rows
from georeduce_core.points import Points
from georeduce_core.reference.choice import reference_model
from georeduce_core.reference.elastic import Elastic
from georeduce_core.reference.mesh import LEVELS, Plan
from georeduce_core.sampling import plain_random, values_at
from tests.support import study as make_study
from xl_addin import api

from .measure import table, timed, typical
from .opensees import Problem

PAPER = ("paper-a", "paper-b", "paper-c")


def plain_scikit_fem(case, mesh, points):
    element, materials = ElementVector(ElementTriP2()), [case.slab, *case.layers]
    basis = Basis(mesh, element)
    depths = np.cumsum([0, *(layer.thickness for layer in case.layers)])
    band = np.searchsorted(depths, -mesh.p[1, mesh.t].mean(axis=0))
    matrix = sum(
        linear_elasticity(*lame_parameters(m.modulus, m.poisson)).assemble(
            basis.with_elements(np.flatnonzero(band == n))
        )
        for n, m in enumerate(materials)
    )
    loaded = mesh.facets_satisfying(lambda p: (p[1] > case.slab.thickness - 1e-9) & (p[0] < case.load_half_width))
    load = LinearForm(lambda v, w: -case.pressure * v[1]).assemble(FacetBasis(mesh, element, facets=loaded))
    sides = basis.get_dofs(lambda p: np.isclose(p[0], 0) | np.isclose(p[0], case.side)).all("u^1")
    base = basis.get_dofs(lambda p: np.isclose(p[1], -depths[-1])).all()
    _, (settlement, scalar) = basis.split(solve(*condense(matrix, load, D=np.union1d(sides, base))))
    return -scalar.probes(np.array([points + 1e-10, np.full(points.size, -1e-10)])) @ settlement


@cache
def race(name):
    """Seconds a solve and the worst error, for each solver. Geometry and moduli change at every solve.

    The peers' meshing is not timed, and ours is. Each peer solve alternates with 200 of ours.
    """
    study, rng = api.load_study(name), np.random.default_rng(11)
    model, points = reference_model(study), np.array(Points.of(study).marks)
    times, errors = ({"ours": [], "OpenSees": [], "scikit-fem": []} for _ in range(2))
    for _ in range(5):
        samples = values_at(study, plain_random(len(study.inputs), 200, rng))
        case = study.case(next(samples.rows()))
        converged = Elastic(Plan.covering([case], LEVELS[-1])).deflections(case, points)
        seconds, rows = timed(solve_rows, study, model, samples)
        results = {
            "ours": (seconds / len(samples), rows[0]),
            "OpenSees": timed(Problem(case, points).solve),
            "scikit-fem": timed(plain_scikit_fem, case, paper_mesh(case), points),
        }
        for solver, (seconds, found) in results.items():
            times[solver].append(seconds)
            errors[solver].append(np.abs(found - converged).max() / converged.max())
    return {solver: (median(times[solver]), max(errors[solver])) for solver in times}


def solvers():
    rows = [
        [
            name,
            solver,
            f"{1000 * seconds:.{0 if seconds > 0.1 else 2}f}",
            f"{error:.3%}",
            f"{race(name)['OpenSees'][0] / seconds:.3g}",
        ]
        for name in PAPER
        for solver, (seconds, error) in race(name).items()
    ]
    table("One solve", ["study", "solver", "ms", "worst error", "times OpenSees' speed"], rows)


COLD = """
import time
from xl_addin import api
from georeduce_core import solution
start = time.perf_counter()
api.solve("paper-b", {"h": 0.2, "h_1": 1.5, "E_1": 100, "E_2": 80})
print(time.perf_counter() - start)
"""


def layers():
    rng, rows = np.random.default_rng(3), []
    for count in (2, 5, 10, 20, 30):
        study = make_study(layers=[(6 / count, float(modulus), 0.3) for modulus in rng.uniform(40, 120, count)])
        choosing, model = timed(reference_model, study)
        case, points = study.case({}), np.linspace(0, 4, 13)
        seconds = typical(lambda: model.deflections(case, points), 15)  # noqa: B023
        rows.append([count, model.plan.level.order, f"{1000 * choosing:.0f}", f"{1000 * seconds:.1f}"])
    table("Layers", ["layers", "order", "choosing the mesh, ms", "each solve, ms"], rows)
    cold = float(subprocess.check_output([sys.executable, "-c", COLD]))
    print(f"\nA cold solve and fit of paper-b, after imports and with its choice of mesh: {1000 * cold:.0f} ms.")
