"""Threads and signals, each in a process of its own."""

import os
import subprocess
import sys
import textwrap

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="threads are counted in /proc")

PRELUDE = """
import os, time, numpy as np, ilsvm
X = np.random.default_rng(0).normal(size=(3000, 20)).astype(np.float32)
y = X[:, 0] > 0

def threads_started(**parameters):
    time.sleep(0.25)  # for up to 0.2 s after a stall, short work stays on one thread
    before = len(os.listdir("/proc/self/task"))
    ilsvm.ILSVMClassifier(model_type="svm", C=0.01, **parameters).fit(X, y).predict(X.astype(float))
    return len(os.listdir("/proc/self/task")) - before
"""


def run(code):
    environment = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
    command = [sys.executable, "-c", PRELUDE + textwrap.dedent(code)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=100, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_thread_limits_hold():
    # OpenMP keeps the threads that it has started, so each line counts only the further ones.
    started = run("""
        from joblib import Parallel, delayed, parallel_config
        from threadpoolctl import threadpool_limits
        print(threads_started(n_jobs=1))
        for limit in (1, 3):
            with threadpool_limits(limit, user_api="openmp"):
                print(threads_started())
        with parallel_config("loky", inner_max_num_threads=1):
            print(*Parallel(n_jobs=2)([delayed(threads_started)()]))
    """)
    assert started == ["0", "0", "2", "0"]


def test_another_thread_runs_during_a_fit_and_ctrl_c_ends_it():
    # The fit would take hours. The signal comes only once the other thread has seen the fit's processor time.
    printed = run("""
        import signal, threading, time
        signal.signal(signal.SIGINT, signal.default_int_handler)
        def interrupt(start=time.process_time()):
            while time.process_time() < start + 0.5:
                time.sleep(0.01)
            os.kill(os.getpid(), signal.SIGINT)
        model = ilsvm.ILSVMClassifier(max_iter=10**6, tol=0)
        threading.Thread(target=interrupt).start()
        try:
            model.fit(X, y)
        except KeyboardInterrupt:
            print(hasattr(model, "classes_"), model.set_params(max_iter=5).fit(X, y).score(X, y) > 0.9)
    """)
    assert printed == ["False", "True"]


def test_a_forked_child_can_use_threads_after_its_parent_has():
    started = run("""
        import multiprocessing
        def work():
            return threads_started(n_jobs=2)
        print(work())
        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(pool.apply_async(work).get(timeout=30))
    """)
    assert started == ["1", "1"]
