"""The learner works wherever it is installed, does not keep people waiting, and can be stopped."""

import subprocess
import sys
import threading
from pathlib import Path

import numba
import numpy as np
import pytest

from explorer.cart.engine.compiling import background, jit, warm_up
from explorer.cart.learn import Settings, learn
from tests.samples import example, random_fit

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


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("kept", [0, 0.02, 0.5])
def test_a_truncated_cache_file_is_compiled_again(tmp_path, suffix, kept):
    new_kernel(tmp_path)(np.ones(1))
    [file] = tmp_path.glob(f"__pycache__/*.{suffix}")
    size = file.stat().st_size
    file.write_bytes(file.read_bytes()[: int(size * kept)])
    assert new_kernel(tmp_path)(np.ones(1)) == 2
    assert file.stat().st_size > size * 0.9


def test_with_nowhere_to_write_it_just_compiles(tmp_path, monkeypatch):
    blocked = tmp_path / "__pycache__"
    blocked.write_text("A file, so that not even the superuser can make a folder here.")
    for variable in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(variable, str(blocked))
    double = new_kernel(tmp_path)
    with pytest.raises(RuntimeError, match="no locator"):
        numba.njit(double.__wrapped__, cache=True)
    assert double(np.ones(1)) == 2


def test_small_jobs_do_not_wait_for_the_background_compiler(tmp_path, monkeypatch):
    monkeypatch.setattr(background, "_compiler", None)
    monkeypatch.setattr(background, "HEAD_START_SECONDS", 0)
    double, finish = new_kernel(tmp_path), threading.Event()
    thread = background.compile_in_background(lambda: (double(np.ones(1, int)), finish.wait()))
    try:
        assert double(np.ones(10)) == 2
        assert background.is_compiling()
        assert (numba.float64[::1],) not in double.compiled.signatures
        assert double(np.ones(1_000_000)) == 2
        assert (numba.float64[::1],) in double.compiled.signatures
    finally:
        finish.set()
        thread.join()
    assert not background.is_compiling()


@pytest.mark.parametrize("helper_fails", [False, True])
def test_a_helper_process_compiles_in_place_of_this_one(tmp_path, monkeypatch, helper_fails):
    monkeypatch.setattr(background, "_compiler", None)
    monkeypatch.setattr(background, "HEAD_START_SECONDS", 0)
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.chdir(Path(__file__).parents[2])
    double = new_kernel(tmp_path)
    script = (
        "import numpy, pathlib; from tests.cart.test_compiling import new_kernel; "
        f"new_kernel(pathlib.Path({str(tmp_path)!r}))(numpy.ones(1))"
    )
    helper = [sys.executable, "-c", "raise SystemExit(1)" if helper_fails else script]
    thread = background.compile_in_background(lambda: double(np.ones(1)), helper=helper)
    assert double(np.ones(1_000_000)) == 2
    thread.join()
    assert bool(double.compiled.stats.cache_hits) != helper_fails


def test_the_helpers_script_runs_a_stage():
    warm_up.compile_everything()
    script = Path(warm_up.__file__).with_name("fill_cache.py")
    with subprocess.Popen([sys.executable, "-P", script, "0"], stdin=subprocess.PIPE) as helper:
        assert helper.wait() == 0


def test_a_filled_cache_is_waited_for(tmp_path, monkeypatch):
    monkeypatch.setattr(background, "_compiler", None)
    new_kernel(tmp_path)(np.ones(1))
    double = new_kernel(tmp_path)
    thread = background.compile_in_background(lambda: double(np.ones(1)))
    assert double(np.ones(10)) == 2
    assert double.compiled.stats.cache_hits and not background.is_compiling()
    thread.join()


def test_after_the_warm_up_no_table_or_setting_compiles_anything():
    warm_up.compile_everything()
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
