import pytest

from antecede import InputError
from antecede.formats.marked import read_marked


def test_passages_with_anchors_tags_and_braces_of_their_own():
    first, second = read_marked("Ana{1} lent her{2:PRP} {cash}.\r\n===\r\nIt{0} rained.", "a.txt")
    assert (first.source, first.anchors) == ("Ana lent her {cash}.", [(3, 1), (12, 2)])
    assert first.tags == [(12, "PRP")]
    assert (second.place, second.anchors) == ("a.txt, line 3", [(2, 0)])


def test_a_stray_mark_is_refused_with_its_line():
    with pytest.raises(InputError, match=r"a\.txt, line 3: \{1\} follows no word"):
        list(read_marked("Ana{1} rang.\n===\nTom {1} rang.", "a.txt"))
