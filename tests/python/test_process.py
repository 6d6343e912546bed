"""Living in someone else's process: imports, the GIL, signals, forks and PyTorch."""

import pytest


def test_numpy_is_the_only_import(run_python):
    script = """
        import sys
        sys.modules.update(dict.fromkeys("dask pandas polars pyarrow scipy sklearn torch".split()))
        import neural
        from neural import *
        print(evaluate([0, 1], [0.2, 0.9]).roc_auc, neural.metrics.f1_score([0], [0]))
        try:
            neural.MLPClassifier
        except ImportError as error:
            print(error)
    """
    figures, error = run_python(script).splitlines()
    assert figures == "1.0 0.0"
    assert "pip install scikit-learn" in error


def test_ctrl_c_interrupts_fit(run_python):
    # The signal comes from a Python thread, which can run only if fit has let go of the GIL.
    script = """
        import os, signal, threading, numpy, neural
        from neural import _core
        signal.signal(signal.SIGINT, signal.default_int_handler)
        model, rows = neural.MLPClassifier(epochs=10**7, patience=0), numpy.eye(200)

        def fit(*arguments, fit=_core.fit_arrays):
            threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
            return fit(*arguments)

        _core.fit_arrays = fit
        try:
            model.fit(rows, numpy.arange(200) % 2)
        except KeyboardInterrupt:
            print("interrupted")
    """
    assert run_python(script) == "interrupted"


def test_use_on_both_sides_of_a_fork(run_python):
    script = """
        import multiprocessing, numpy, neural
        labels, scores = numpy.arange(200_000) % 2, numpy.linspace(0, 1, 200_000)
        evaluator = neural.Evaluator(threads=2)

        def add_rows():
            evaluator.update(labels, scores)
            return evaluator.compute().rows

        before = add_rows()
        with multiprocessing.get_context("fork").Pool(1) as children:
            print(before, children.apply(add_rows), add_rows())
    """
    assert run_python(script) == "200000 400000 400000"


@pytest.mark.slow
def test_beside_pytorch(run_python):
    script = """
        import torch, neural
        from neural._arrays import as_floats
        torch.manual_seed(1)
        threads, layer = torch.get_num_threads(), torch.nn.Linear(20, 3)
        rows, labels = torch.randn(60_000, 20), torch.randint(3, (60_000,))
        logits = layer(rows)
        assert as_floats("scores", logits).ctypes.data == logits.data_ptr()
        for scores in logits, logits.half(), logits.bfloat16(), logits.T.contiguous().T:
            right = (scores.argmax(1) == labels).sum().item()
            assert neural.evaluate(labels, scores, logits=True).accuracy == right / 60_000
            neural.MLPClassifier(8, epochs=1).fit(scores, labels)
            layer(rows).sum().backward()

        def in_worker(batch):
            return neural.evaluate(labels, logits, logits=True).rows

        loader = torch.utils.data.DataLoader([0, 1], num_workers=2, collate_fn=in_worker)
        assert list(loader) == [60_000, 60_000]
        assert torch.get_num_threads() == threads
        try:
            neural.evaluate(labels, logits.to("meta"))
        except TypeError as error:
            print(error)
    """
    assert "scores.cpu()" in run_python(script)
