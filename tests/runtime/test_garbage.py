import gc

import pytest

from antecede.runtime.garbage import collecting_seldom


@pytest.fixture(autouse=True)
def restored():
    before = gc.get_threshold()
    yield
    gc.set_threshold(*before)


def test_calls_that_overlap_leave_the_threshold_as_it_was():
    gc.set_threshold(700)
    first, second = collecting_seldom(), collecting_seldom()
    first.__enter__(), second.__enter__()
    assert gc.get_threshold()[0] > 700
    first.__exit__(None, None, None), second.__exit__(None, None, None)
    assert gc.get_threshold()[0] == 700


@pytest.mark.parametrize("own", [0, 1_000_000])
def test_a_program_that_collects_less_often_keeps_its_setting(own):
    gc.set_threshold(own)
    with collecting_seldom():
        assert gc.get_threshold()[0] == own
