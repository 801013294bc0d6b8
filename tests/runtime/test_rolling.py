import numpy as np

from antecede.runtime.reader.rolling import Rolling


def test_it_holds_what_slicing_and_joining_would():
    random = np.random.default_rng(0)
    expected = random.random((5, 3))
    held = Rolling(expected)
    for _ in range(300):
        dropped, fresh = random.integers(len(expected) + 1), random.random((random.integers(9), 3))
        expected = np.concatenate([expected[dropped:], fresh])
        held.roll(dropped, fresh)
        assert np.array_equal(held.rows, expected)
