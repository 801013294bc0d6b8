from antecede.training.reader.calibration import Answer, lowest_safe_bar


def answers(genre, chance, right, wrong):
    verdicts = [True] * right + [False] * wrong
    return [(chance, Answer(0, genre, {}, verdict, verdict)) for verdict in verdicts]


def test_the_bar_for_edits_is_set_by_the_worst_genre():
    easy = answers("easy", 0.99, 2000, 0) + answers("easy", 0.7, 500, 5)
    hard = answers("hard", 0.99, 200, 2) + answers("hard", 0.7, 60, 40)
    assert lowest_safe_bar(easy) == 0.5
    assert lowest_safe_bar(easy + hard) == 0.71


def test_a_few_answers_set_no_bar():
    assert lowest_safe_bar(answers("own", 0.9, 20, 0)) is None
