import csv
import io

import pytest


@pytest.fixture
def table(command):
    """The rows that `resolve --summary` writes as CSV."""

    def rows(*arguments):
        status, out, _ = command("resolve", *arguments, "--summary", "--format", "csv")
        assert status == 0
        return list(csv.DictReader(io.StringIO(out)))

    return rows
