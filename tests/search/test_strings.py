from bisect import bisect_left, bisect_right

from hypothesis import given
from hypothesis import strategies as st

from webref.search.index.strings import SortedStrings

WORDS = st.text("ab\n", max_size=3)


@given(st.lists(WORDS, max_size=70).map(sorted), WORDS, st.data())
def test_it_answers_as_a_sorted_list_does(words, wanted, data):
    packed = SortedStrings(words)
    assert list(packed) == [packed[at] for at in range(len(packed))] == words
    assert packed.count_before(wanted) == bisect_left(words, wanted)
    assert packed.count_through(wanted) == bisect_right(words, wanted)
    start, stop = sorted(data.draw(st.integers(0, len(words))) for _ in range(2))
    assert packed.between(start, stop) == words[start:stop]
