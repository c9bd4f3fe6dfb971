"""Small studies for tests, and the command run as users run it."""

import subprocess
import sys
from pathlib import Path

from georeduce_core.study import Study

ROOT = Path(__file__).parent.parent
WORKBOOKS = ROOT / "workbooks"


def ranged(name, low, high):
    return {"name": name, "min": low, "max": high}


def mohr_coulomb(thickness, modulus, poisson=0.3, **strength):
    return {"thickness": thickness, "modulus": modulus, "poisson": poisson, "dilatancy": 0, **strength}


def study_data(slab=(), load=(), layers=((3, 100, 0.25),), reduced=(), **rest):
    return {
        "slab": {"width": 8, "thickness": 0.2, "modulus": 32000, "poisson": 0.2, **dict(slab)},
        "load": {"width": 0.3, "pressure": 700, **dict(load)},
        "layers": [
            layer if isinstance(layer, dict) else dict(zip(("thickness", "modulus", "poisson"), layer, strict=True))
            for layer in layers
        ],
        "reduced": {"model": "pasternak", **dict(reduced)},
        **rest,
    }


def study(**parts):
    return Study.parse(study_data(**parts))


def run(*arguments, cwd=ROOT):
    command = [sys.executable, "-m", "xl_addin", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", check=False)
