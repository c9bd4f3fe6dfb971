"""OpenSees on the paper's mesh: six-node triangles, 5 cm at the top growing to 15 cm at the base."""

import numpy as np
import openseespy.opensees as ops
from skfem import Basis, ElementTriP2

from georeduce_core.case import Case
from georeduce_core.comparison.paper_mesh import paper_mesh


class Problem:
    """A bonded case as lists ready for OpenSees, so that meshing stays out of its time."""

    def __init__(self, case: Case, points: list[float]) -> None:
        basis = Basis(paper_mesh(case), ElementTriP2())
        x, y = basis.doflocs
        cells = basis.element_dofs.T.copy()
        (x0, x1, x2), (y0, y1, y2) = x[cells.T[:3]], y[cells.T[:3]]
        clockwise = (x1 - x0) * (y2 - y0) < (x2 - x0) * (y1 - y0)
        cells[clockwise] = cells[clockwise][:, [0, 2, 1, 5, 4, 3]]
        depths = np.cumsum([0, *(layer.thickness for layer in case.layers)])
        self.materials = [case.slab, *case.layers]
        self.nodes = basis.doflocs.T.tolist()
        self.cells = np.column_stack([cells, np.searchsorted(depths, -y[cells].mean(axis=1))]).tolist()
        base, side = np.isclose(y, y.min()), np.isclose(x, 0) | np.isclose(x, case.side)
        self.fixed = [(int(n), 1, int(base[n])) for n in np.flatnonzero(base | side)]
        loaded = np.flatnonzero(np.isclose(y, y.max()) & (x < case.load_half_width + 1e-9))
        simpson = np.array([1, *[4, 2] * (loaded.size // 2 - 1), 4, 1])
        forces = simpson / simpson.sum() * case.force / 2
        self.loads = list(zip(loaded[np.argsort(x[loaded])].tolist(), forces.tolist(), strict=True))
        self.read = [int(np.argmin(np.hypot(x - point, y))) for point in points]

    def solve(self) -> np.ndarray:
        """Deflections at the points, in m."""
        ops.wipe()
        ops.model("basic", "-ndm", 2, "-ndf", 2)
        for tag, material in enumerate(self.materials, 1):
            ops.nDMaterial("ElasticIsotropic", tag, float(material.modulus), float(material.poisson))
        for tag, place in enumerate(self.nodes):
            ops.node(tag, *place)
        for support in self.fixed:
            ops.fix(*support)
        for tag, (*nodes, material) in enumerate(self.cells, 1):
            ops.element("tri6n", tag, *nodes, 1.0, "PlaneStrain", material + 1)
        ops.timeSeries("Constant", 1)
        ops.pattern("Plain", 1, 1)
        for node, force in self.loads:
            ops.load(node, 0.0, -force)
        ops.constraints("Plain")
        ops.numberer("Plain")
        ops.system("SparseSYM")
        ops.algorithm("Linear")
        ops.integrator("LoadControl", 1.0)
        ops.analysis("Static")
        if ops.analyze(1):
            raise RuntimeError("OpenSees did not solve")
        return -np.array([ops.nodeDisp(node, 2) for node in self.read])
