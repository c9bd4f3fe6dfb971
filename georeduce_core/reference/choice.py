"""The reference model that a study's ground calls for."""

from functools import lru_cache

from ..parallel import one_thread
from ..study import Study
from . import ReferenceModel
from .elastic import elastic_model, probes
from .mesh import NON_ASSOCIATED, PLASTIC, Plan
from .plastic.model import Plastic


@lru_cache(maxsize=64)
def reference_model(study: Study) -> ReferenceModel:
    with one_thread():
        elastic = elastic_model(study)
    if not study.plastic:
        return elastic
    cases = probes(study)
    level = PLASTIC if all(case.associated for case in cases) else NON_ASSOCIATED
    return Plastic(elastic, Plan.covering(cases, level), Plan.covering(cases, PLASTIC))
