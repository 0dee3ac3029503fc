from hypothesis import given
from hypothesis import strategies as st

from lambda_arena.checks.values import plain, same

SCALARS = st.sampled_from(
    [None, True, False, 0, 1, 0.0, -0.0, 1.0, 0.5, "", "1", "?", "a, b", b"1", int]
)


KEYS = SCALARS | st.tuples(SCALARS)


VALUES = st.recursive(
    SCALARS | st.sets(KEYS, max_size=2),
    lambda inner: (
        st.lists(inner, max_size=2) | st.tuples(inner) | st.dictionaries(KEYS, inner, max_size=2)
    ),
    max_leaves=3,
)


@given(st.lists(VALUES, min_size=8, max_size=20))
def test_plain_texts_are_equal_exactly_when_values_are_the_same(values):
    for one in values:
        for other in values:
            assert (plain(one).text == plain(other).text) == same(one, other)
