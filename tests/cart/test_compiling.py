"""The learner works wherever it is installed, does not keep people waiting, and can be stopped."""

import itertools
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import numba
import numpy as np
import psutil
import pytest

from explorer import DecisionTreeClassifier, read_table
from explorer.cart.engine.compiling import background, jit, plain, warm_up
from explorer.cart.learn import Settings, learn
from tests.samples import example, random_fit

ROOT = Path(__file__).parents[2]
FILL_CACHE = Path(warm_up.__file__).with_name("fill_cache.py")
NEVER_ENDS = "import time; time.sleep(3600)"
KERNEL = "def double(values):\n    values[0] *= 2\n    return values[0]\n"


def new_kernel(folder):
    """As a new process would meet it, from a file in this folder."""
    source = folder / "doubling.py"
    if not source.exists():
        source.write_text(KERNEL)
    scope = {"__name__": "builtins"}
    exec(compile(KERNEL, source, "exec"), scope)
    return jit.kernel(scope["double"])


@pytest.fixture(autouse=True)
def cache_beside_the_source(monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")


@pytest.fixture(autouse=True)
def no_compiler_yet(monkeypatch):
    monkeypatch.setattr(background, "_compiler", None)
    monkeypatch.setattr(background, "HEAD_START_SECONDS", 0)


@pytest.fixture
def new_script(monkeypatch):
    monkeypatch.setattr(plain, "seconds_left", 5.0)


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("kept", [0, 0.02, 0.5])
def test_a_truncated_cache_file_is_compiled_again(tmp_path, suffix, kept):
    new_kernel(tmp_path)(np.ones(1))
    [file] = tmp_path.glob(f"__pycache__/*.{suffix}")
    size = file.stat().st_size
    file.write_bytes(file.read_bytes()[: int(size * kept)])
    assert new_kernel(tmp_path)(np.ones(1)) == 2
    assert file.stat().st_size > size * 0.9


def test_with_nowhere_to_write_it_still_answers(tmp_path, monkeypatch, new_script):
    blocked = tmp_path / "__pycache__"
    blocked.write_text("A file, so that not even the superuser can make a folder here.")
    for variable in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(variable, str(blocked))
    double = new_kernel(tmp_path)
    with pytest.raises(RuntimeError, match="no locator"):
        numba.njit(double.py_func, cache=True)
    assert double(np.ones(1)) == 2 and not double.signatures
    assert double(np.ones(1_000_000)) == 2 and double.signatures


def test_a_scripts_first_fit_compiles_nothing_and_starts_nothing(tmp_path):
    script = """
import numba, psutil, threading
from explorer import DecisionTreeClassifier, read_table
table = read_table("datasets/titanic.csv")
X, y, threads = table.drop(columns="fate"), table["fate"], threading.enumerate()
with numba.core.event.install_recorder("numba:compile") as recorder:
    print(DecisionTreeClassifier(max_depth=3).fit(X, y).score(X, y))
assert not recorder.buffer and not psutil.Process().children()
assert set(threading.enumerate()) <= set(threads)
"""
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, env=environment)
    table = read_table(ROOT / "datasets/titanic.csv")
    X, y = table.drop(columns="fate"), table["fate"]
    assert float(printed) == DecisionTreeClassifier(max_depth=3).fit(X, y).score(X, y)


def test_many_small_jobs_end_up_compiled(tmp_path, monkeypatch, new_script):
    double, clock = new_kernel(tmp_path), itertools.count()
    monkeypatch.setattr(time, "thread_time", lambda: next(clock))  # so each job takes a second
    were_compiled = [double(np.ones(1)) == 2 and bool(double.signatures) for _ in range(7)]
    assert were_compiled == [False] * 5 + [True] * 2


def test_a_filled_cache_serves_even_the_first_small_job(tmp_path, new_script):
    new_kernel(tmp_path)(np.ones(1_000_000))
    double = new_kernel(tmp_path)
    assert double(np.ones(1)) == 2 and double.stats.cache_hits


def test_small_jobs_do_not_wait_for_the_background_compiler(tmp_path):
    double, has_begun, finish = new_kernel(tmp_path), threading.Event(), threading.Event()
    thread = background.compile_in_background(
        lambda: double(np.ones(1, int)), has_begun.set, finish.wait
    )
    try:
        assert has_begun.wait(120) and background.is_compiling()
        assert double(np.ones(10)) == 2
        assert (numba.float64[::1],) not in double.signatures
    finally:
        finish.set()
        thread.join()
    assert not background.is_compiling()


def test_a_helper_process_compiles_in_place_of_this_one(tmp_path, monkeypatch):
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.chdir(ROOT)
    double = new_kernel(tmp_path)
    script = (
        "import numpy, pathlib; from tests.cart.test_compiling import new_kernel; "
        f"new_kernel(pathlib.Path({str(tmp_path)!r}))(numpy.ones(1_000_000))"
    )
    helper = [sys.executable, "-c", script]
    thread = background.compile_in_background(lambda: double(np.ones(1)), helper=helper)
    assert double(np.ones(1_000_000)) == 2
    thread.join()
    assert double.stats.cache_hits and not double.stats.cache_misses


@pytest.mark.parametrize("script", [NEVER_ENDS, "import os; os._exit(9)"])
def test_a_large_job_outlasts_a_helper_that_fails(tmp_path, monkeypatch, script):
    monkeypatch.setattr(background, "MOST_HELPER_SECONDS", 2)
    double, started, start = new_kernel(tmp_path), [], subprocess.Popen

    def note_and_start(*arguments, **options):
        started.append(start(*arguments, **options))
        return started[-1]

    monkeypatch.setattr(subprocess, "Popen", note_and_start)
    stages = lambda: double(np.ones(1)), lambda: double(np.ones(1, int))
    thread = background.compile_in_background(*stages, helper=[sys.executable, "-c", script])
    assert double(np.ones(1_000_000)) == 2
    thread.join()
    assert len(double.signatures) == 2
    [helper] = started
    assert helper.returncode


def test_a_helper_that_cannot_start_is_done_without(tmp_path):
    double = new_kernel(tmp_path)
    helper = [str(tmp_path / "no such program")]
    background.compile_in_background(lambda: double(np.ones(1)), helper=helper).join()
    assert double.signatures


def test_a_filled_cache_needs_no_helper(tmp_path):
    new_kernel(tmp_path)(np.ones(1))
    double, trace = new_kernel(tmp_path), tmp_path / "trace"
    helper = [sys.executable, "-c", f"open({str(trace)!r}, 'w')"]
    background.compile_in_background(lambda: double(np.ones(1)), helper=helper).join()
    assert double.stats.cache_hits and not trace.exists()


def test_a_server_that_ends_takes_its_helper_with_it(tmp_path):
    script = f"""
import psutil, sys, time
from explorer import DecisionTreeClassifier, read_table
from explorer.cart.engine.compiling import background, warm_up
background.compile_in_background(*warm_up.STAGES, helper=[sys.executable, "-c", {NEVER_ENDS!r}])
while not (children := psutil.Process().children()):
    time.sleep(0.1)
print(children[0].pid)
"""
    command, environment = [sys.executable, "-c", script], {"NUMBA_CACHE_DIR": str(tmp_path)}
    printed = subprocess.check_output(command, cwd=ROOT, env=os.environ | environment, timeout=120)
    assert not psutil.pid_exists(int(printed))
    assert not list(tmp_path.rglob("*.nbc"))


def test_the_helper_runs_a_stage_unless_its_server_was_killed():
    def fill_cache(server):
        command = [sys.executable, "-P", FILL_CACHE, str(server), "0"]
        return subprocess.call(command, stdin=subprocess.DEVNULL, timeout=300)

    with subprocess.Popen([sys.executable, "-c", NEVER_ENDS]) as server:
        server.kill()
    assert fill_cache(server.pid) == 1
    assert fill_cache(os.getpid()) == 0


def test_after_the_warm_up_no_table_or_setting_compiles_anything():
    warm_up.compile_now()
    with numba.core.event.install_recorder("numba:compiler_lock") as recorder:
        for seed in range(30):
            table, fit = random_fit(seed)
            assert len(fit.predicted) == len(table)
        assert example("titanic", class_weight="balanced", missing="fractional").train_score
        assert example("cars", missing="fractional").train_score
        example("iris", criterion="misclassification", reduced_error=True, max_features=2)
    assert not recorder.buffer


def test_a_fit_pauses_now_and_then_and_may_be_given_up():
    rng, sample = np.random.default_rng(0), example("sine").prepared.training
    many = sample.take(rng.integers(len(sample.y), size=20_000))
    many.y[:] = rng.random(len(many.y))
    many.X[:] = rng.random(many.X.shape)
    pauses = []

    def give_up_at_the_third():
        pauses.append(None)
        if len(pauses) == 3:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        learn(many, Settings(criterion="squared_error"), give_up_at_the_third)
