import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from distributed import LocalCluster

import harmonist
from harmonist import HarmonistError, sweep
from harmonist.progress import listening

JOB = {
    "data": ["example:deletion", "example:cv"],
    "rule": "gla, calibrated",
    "runs": 2,
    "trials": 2000,
    "samples": 200,
}


@pytest.fixture(scope="module")
def expected():
    with ThreadPoolExecutor(1) as pool:
        return sweep(**JOB, executor=pool).runs


def test_one_row_for_each_file_rule_and_seed(expected):
    assert len({(run["file"], run["rule"], run["seed"]) for run in expected}) == 8
    assert (
        expected[3]["values"]
        == harmonist.learn("example:deletion", rule="calibrated", seed=1, trials=2000).values
    )


def test_local_processes_give_the_same_table(expected):
    result = sweep(**JOB, workers=2)
    assert result.runs == expected and len(result.tidy()) == 8


def test_a_dask_cluster_gives_the_same_table(expected, cli):
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        options = [
            "--rule",
            "gla",
            "--rule",
            "calibrated",
            "--runs",
            2,
            "--trials",
            2000,
            "--samples",
            200,
        ]
        done = cli(
            "sweep", *JOB["data"], *options, "--scheduler", cluster.scheduler_address, "--json"
        )
        assert cluster.scheduler.n_tasks == 8
    assert json.loads(done.stdout)["runs"] == expected


def test_an_interrupted_sweep_keeps_its_runs_and_resumes(expected, tmp_path):
    def interrupt(label, done, total):
        if done == 3:
            raise KeyboardInterrupt

    store = tmp_path / "runs.jsonl"
    with ThreadPoolExecutor(1) as pool:
        with listening(interrupt), pytest.raises(KeyboardInterrupt):
            sweep(**JOB, store=store, executor=pool)
        store.write_text(store.read_text() + '\n{"key": "cut sho')
        resumed = sweep(**JOB, store=store, executor=pool)
        assert (resumed.resumed, resumed.runs) == (3, expected)
        assert sweep(**JOB, store=store).resumed == 8
        assert sweep(**JOB | {"trials": 100}, store=store, executor=pool).resumed == 0


def test_rules_side_by_side_and_version_1_still_resumes(tmp_path):
    store = shutil.copy(Path(__file__).parent / "stored/sweep-1.jsonl", tmp_path)
    result = sweep("example:pater", rule=["magri", "gla"], store=store)
    assert result.resumed == 2
    assert [(run["ending"], run["bound"]) for run in result.runs] == [
        ("converged", 396),
        ("cycling", None),
    ]


def test_another_file_is_not_taken_for_a_store_and_faults_come_back_from_workers(tmp_path):
    (tmp_path / "mine.csv").write_text("a,b\n")
    with pytest.raises(HarmonistError, match="not a harmonist-sweep"):
        sweep("example:cv", store=tmp_path / "mine.csv")
    with pytest.raises(HarmonistError, match="No candidate is marked"):
        sweep("example:keller-2")
