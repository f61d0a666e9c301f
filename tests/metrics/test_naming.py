import pytest

from kcoref.document import Coverage, Gold
from kcoref.metrics.naming import count_naming
from kcoref.result import Resolution

TEXT = "Olga met Vera. She sang, and the singer bowed. It rained."
OLGA, VERA, SHE, SINGER, IT = (0, 4), (9, 13), (15, 18), (29, 39), (47, 49)


@pytest.mark.parametrize(
    ("clusters", "coverage", "answered", "right"),
    [
        ([(OLGA, SHE, SINGER)], Coverage.COMPLETE, 2, 2),
        ([(OLGA, SHE), (VERA, SINGER)], Coverage.COMPLETE, 2, 1),
        ([(SHE, SINGER)], Coverage.COMPLETE, 0, 0),
        ([(VERA, IT)], Coverage.COMPLETE, 1, 0),
        ([(VERA, IT)], Coverage.ENTITIES, 0, 0),
    ],
)
def test_a_reference_needs_its_entitys_name(parse, clusters, coverage, answered, right):
    result = Resolution("", TEXT, tuple(clusters), (), parse(TEXT))
    counts = count_naming(result, Gold(((OLGA, SHE, SINGER),), coverage))
    assert (counts["gold"], counts["answered"], counts["right"]) == (2, answered, right)
