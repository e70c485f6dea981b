import asyncio
import os
from pathlib import Path

import msgspec
import pytest

from splitdice.errors import LimitError, RulesError
from splitdice.service.refusals import RefusedError
from splitdice.service.workers.pool import Workers


@pytest.fixture(scope="module")
def runner():
    with asyncio.Runner() as runner, pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
        yield runner


@pytest.fixture(scope="module")
def run(runner):
    worker = Workers(memory_mb=256)

    async def run(job, *args, client="Ann", seconds=60):
        reply = await worker.run(client, f"tests.web.jobs:{job}", *args, seconds=seconds)
        return msgspec.json.decode(reply)

    yield run
    runner.run(worker.close())


def test_jobs_share_one_warm_process_of_low_priority(runner, run):
    assert runner.run(run("process_id")) == runner.run(run("process_id")) != os.getpid()
    assert runner.run(run("niceness")) == min(os.nice(0) + 10, 19)


def test_results_come_back_as_plain_json(runner, run):
    assert runner.run(run("numbers")) == {"array": [0, 1, 2], "scalar": 0.5, "fraction": 0.25}


def test_a_refusal_keeps_its_kind_and_place(runner, run):
    with pytest.raises(RulesError) as caught:
        runner.run(run("refuse"))
    assert str(caught.value) == "house.toml: line 3: tracks.red: Too high."
    assert (caught.value.key, caught.value.line) == ("tracks.red", 3)


def test_a_fault_is_not_passed_off_as_a_refusal(runner, run):
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        runner.run(run("crash"))


def test_a_newer_job_cancels_its_own_clients_and_no_other(runner, run, tmp_path):
    async def overtake():
        older = asyncio.create_task(run("spin", str(tmp_path / "started")))
        while not (tmp_path / "started").exists():
            await asyncio.sleep(0.01)
        assert await run("niceness", client="Bo")
        assert not older.done()
        assert await run("process_id")
        with pytest.raises(RefusedError) as caught:
            await older
        return caught.value.code

    assert runner.run(overtake()) == "superseded"


@pytest.mark.parametrize("job", ["spin", "spin_deafly"])
def test_the_time_budget_holds(runner, run, job):
    with pytest.raises(LimitError, match=r"budget of 0\.1 seconds"):
        runner.run(run(job, seconds=0.1))
    assert runner.run(run("process_id"))


@pytest.mark.skipif(not Path("/proc/self/statm").exists(), reason="Only Linux enforces it.")
def test_the_memory_budget_holds(runner, run):
    with pytest.raises(LimitError, match="256 MB"):
        runner.run(run("hoard"))
    assert runner.run(run("process_id"))
