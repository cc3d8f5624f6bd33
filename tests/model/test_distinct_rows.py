import numpy as np
import pytest

from batch.model.distinct_rows import first_rows, numbered_rows, run_starts


@pytest.mark.parametrize("size", [0, 1, 300])
def test_rows_are_numbered_as_a_dictionary_would(size):
    rng = np.random.default_rng(size)
    values = ([0, 1, 2**31 - 1], [0], [0, 2**31 - 1], [5, 6, 2**31 - 2], [0, 3])
    columns = [rng.choice(cells, size).astype(np.int32) for cells in values]
    rows, number_of = list(zip(*columns, strict=True)), {}
    expected = [number_of.setdefault(row, len(number_of)) for row in rows]

    numbers = numbered_rows(*columns)

    assert numbers.tolist() == expected
    assert first_rows(numbers).tolist() == [rows.index(row) for row in number_of]
    assert run_starts(*columns).tolist() == [at for at in range(size) if at == 0 or rows[at] != rows[at - 1]]
