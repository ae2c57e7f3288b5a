import itertools
import multiprocessing
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

import autoopt
from autoopt import Text


def problem(limit):
    return f"max 2x st x <= {limit}"


class Crash(Text):
    """An input that takes its process down, as a native solver might."""

    def __reduce__(self):
        return os._exit, (11,)


@pytest.fixture
def folder(tmp_path):
    for limit in range(1, 13):
        (tmp_path / f"{limit}.tex").write_text(problem(limit))
    return tmp_path


def test_a_crash_costs_only_its_own_input():
    sources = [problem(1), Crash(""), problem(2), "absent.png", problem(3)]
    earlier = set(multiprocessing.active_children())
    results = list(autoopt.solve_many(sources, jobs=2))
    assert [result.objective for result in results] == [2, None, 4, None, 6]
    assert "crashed" in results[1].message
    assert (results[3].input, results[3].message) == ("absent.png", "There is no such file.")
    assert set(multiprocessing.active_children()) <= earlier


def test_an_endless_stream_is_taken_a_little_at_a_time():
    limits = itertools.count(1)
    with ThreadPoolExecutor(1) as executor:
        results = autoopt.solve_many(map(problem, limits), executor=executor, ahead=4)
        assert [result.objective for result in itertools.islice(results, 3)] == [2, 4, 6]
    assert next(limits) <= 8


def test_a_folder_on_a_dask_cluster(folder, monkeypatch):
    distributed = pytest.importorskip("distributed")
    cluster = distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, distributed.Client(cluster) as client:
        # The workers started in another folder, so these names mean nothing to them.
        monkeypatch.chdir(folder)
        results = list(autoopt.solve_many(".", executor=client.get_executor()))
    assert [(r.input, r.objective) for r in results] == [(f"{i}.tex", 2 * i) for i in range(1, 13)]


def test_an_empty_folder_gets_an_error(tmp_path):
    [result] = autoopt.solve_many(tmp_path)
    assert (result.status, result.input) == ("error", str(tmp_path))
    assert "no picture" in result.message


def test_a_wrong_option_is_raised_at_the_call():
    with pytest.raises(ValueError, match="method"):
        autoopt.solve_many([], method="simplex")
