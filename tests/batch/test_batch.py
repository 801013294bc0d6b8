import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from commands import ANTECEDE, LRC

from antecede import UsageError
from antecede.batch.corpus import Settings, resolve_corpus
from antecede.batch.executors import Pool
from antecede.batch.folders import find_sources
from antecede.formats.rows import ReadOptions

NAMES = ["Ana", "Clara", "Maria", "Susan", "Helen"]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    rows = [{"id": i, "text": f"{NAMES[i % 5]} left. She waved."} for i in range(1300)]
    lines = [json.dumps(row) for row in rows]
    lines[700] = "{broken"
    (folder / "deep").mkdir()
    (folder / "deep" / "rows.jsonl").write_text("\n".join(lines))
    (folder / "a.txt").write_text("Tom left. He waved.")
    (folder / "a.md").write_text("Tom left `it`. He waved.")
    (folder / "a.csv").write_text("text\nTom left. He waved.\n")
    (folder / "picture.png").write_bytes(b"\x89PNG")
    return folder


def in_threads(source, output, resolver="lrc"):
    settings, options = Settings(resolver), ReadOptions()
    with ThreadPoolExecutor(1) as executor:
        sources = find_sources([source], output, options)
        return resolve_corpus(sources, output, settings, options, Pool(executor, 1))


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*.jsonl")
    }


@pytest.fixture(scope="module")
def undisturbed(corpus, tmp_path_factory):
    output = tmp_path_factory.mktemp("undisturbed")
    assert in_threads(corpus, output) == 1
    return contents(output)


def test_output_mirrors_the_input_and_lists_what_failed(undisturbed):
    assert set(undisturbed) == {
        "a.txt.jsonl",
        "a.md.jsonl",
        "a.csv.jsonl",
        "deep/rows.jsonl",
        "errors.jsonl",
    }
    rows = [json.loads(line) for line in undisturbed["deep/rows.jsonl"].splitlines()]
    assert [row["id"] for row in rows] == [*range(700), None, *range(701, 1300)]
    assert rows[1299]["rewritten"] == "Helen left. Helen waved."
    assert json.loads(undisturbed["errors.jsonl"])["error"].startswith("deep/rows.jsonl, line 701")


def test_two_local_workers_give_the_same(command, corpus, undisturbed, tmp_path):
    status, _, messages = command("batch", corpus, tmp_path, "--workers", 2, *LRC)
    assert (status, contents(tmp_path)) == (1, undisturbed)
    assert "picture.png" in messages


def test_a_rerun_redoes_only_what_changed(tmp_path):
    source, output = tmp_path / "in", tmp_path / "in" / "out"
    source.mkdir()
    (source / "a.txt").write_text("Tom left.")
    (source / "errors.jsonl").write_text("{broken")
    assert in_threads(source, output) == 1
    written = (output / "a.txt.jsonl").stat().st_mtime_ns
    (source / "errors.jsonl").write_text('{"text": "mended"}')
    assert in_threads(source, output) == 0
    assert (output / "a.txt.jsonl").stat().st_mtime_ns == written
    assert "mended" in (output / "errors.jsonl.jsonl").read_text()
    with pytest.raises(UsageError, match="resolver 'lrc', not 'hobbs'"):
        in_threads(source, output, "hobbs")


def test_a_users_files_are_never_overwritten(corpus, tmp_path):
    (tmp_path / "a.txt.jsonl").write_text("mine")
    with pytest.raises(UsageError, match="not from `batch`"):
        in_threads(corpus, tmp_path)
    with pytest.raises(UsageError, match="within the output"):
        in_threads(corpus, corpus)


def wait_until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)


def start(corpus, output, *options):
    arguments = ["batch", corpus, output, *LRC, *options]
    job = subprocess.Popen([*ANTECEDE, *arguments], stderr=subprocess.DEVNULL)
    wait_until(lambda: any(output.glob(".antecede/shards/*/1")) or job.poll() is not None)
    assert not (output / "deep" / "rows.jsonl").exists()
    return job


def test_a_killed_job_resumes_on_dask(command, cluster, corpus, undisturbed, tmp_path):
    address = cluster[0].scheduler.address
    job = start(corpus, tmp_path, "--scheduler", address)
    job.kill()
    job.wait()
    assert command("batch", corpus, tmp_path, *LRC, "--scheduler", address)[0] == 1
    assert contents(tmp_path) == undisturbed


def test_a_dask_worker_killed_in_mid_job_loses_nothing(cluster, corpus, undisturbed, tmp_path):
    client, workers = cluster
    job = start(corpus, tmp_path, "--scheduler", client.scheduler.address)
    workers[0].kill()
    assert (job.wait(), contents(tmp_path)) == (1, undisturbed)


def test_local_workers_end_with_a_killed_job(corpus, tmp_path):
    job = start(corpus, tmp_path, "--workers", "1")
    children = psutil.Process(job.pid).children()
    job.kill()
    job.wait()

    def ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert children
    wait_until(lambda: all(map(ended, children)))
