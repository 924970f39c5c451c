import multiprocessing
import os
import pickle
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import support
from numpy.testing import assert_allclose, assert_array_equal
from support import small_kernel

import sparsewalk as sw
from sparsewalk import microkernels as mk


def test_every_call_shape_equals_a_dense_solve(graphs, plain_graphs, backend):
    kernel = small_kernel(backend=backend)
    exact = support.gram(plain_graphs)
    assert_allclose(kernel(graphs), exact, rtol=1e-5)
    assert_allclose(kernel(graphs[:5], graphs[3:]), exact[:5, 3:], rtol=1e-5)
    assert_allclose(kernel.diag(graphs), exact.diagonal(), rtol=1e-5)
    assert_allclose(kernel.pair_values(graphs, None, [(4, 2), (0, 9)]), exact[[4, 0], [2, 9]], 1e-5)
    selves = exact.diagonal()
    apart = np.sqrt(np.maximum(selves[:, None] + selves - 2 * exact, 0))
    assert_allclose(kernel.distance(graphs), apart, rtol=1e-4, atol=1e-5)
    kernel.normalize = True
    assert_allclose(kernel(graphs), exact / np.sqrt(np.outer(selves, selves)), rtol=1e-5)


def test_values_of_vertices(graphs, plain_graphs, backend):
    kernel = small_kernel(backend=backend)
    first, second = plain_graphs[4:6]
    across, own = (
        support.nodal(first, second),
        [support.nodal(g, g).diagonal() for g in (first, second)],
    )
    assert_allclose(kernel.nodal(graphs[4], graphs[5]), across, rtol=1e-5)
    assert_allclose(kernel.nodal_diag(graphs[4:6]), np.concatenate(own), rtol=1e-5)
    assert_allclose(
        kernel.one_sided(graphs[4], graphs), support.one_sided(first, plain_graphs), 1e-5
    )
    apart = np.sqrt(1 - across / np.sqrt(np.outer(*own)))
    distance, witnesses = kernel.maximin_distance(graphs[4], graphs[5])
    assert_allclose(distance, max(apart.min(axis=0).max(), apart.min(axis=1).max()), rtol=1e-4)
    assert_allclose(apart[tuple(witnesses[0, 0])], distance, rtol=1e-4)


def test_gradients_are_by_logarithms(graphs, plain_graphs, backend):
    kernel = small_kernel(backend=backend)

    def exact(theta):
        q, h, scale = np.exp(theta)
        return support.gram(plain_graphs[:6], q=q, h=h, scale=scale)

    slopes = support.central_differences(exact, kernel.theta)
    assert_allclose(kernel(graphs[:6], eval_gradient=True)[1], slopes, rtol=1e-4, atol=1e-4)
    weights = np.random.default_rng(0).normal(size=(6, 6))
    sums = kernel.contract_gradient(graphs[:6], None, weights.T)
    assert_allclose(sums, np.tensordot(weights.T, slopes), rtol=1e-4)
    _, by_vertex = kernel.one_sided(graphs[5], graphs[:6], eval_gradient=True)
    assert_allclose(by_vertex.sum(axis=0), slopes[5], rtol=1e-4, atol=1e-4)


def test_no_graphs_and_no_free_hyperparameters(graphs, backend):
    kernel = sw.MarginalizedKernel(1, q_bounds="fixed", backend=backend)
    assert kernel([]).shape == (0, 0)
    assert small_kernel(backend=backend)(graphs, []).shape == (len(graphs), 0)
    assert kernel(graphs[:3], eval_gradient=True)[1].shape == (3, 3, 0)
    assert kernel.theta.shape == (0,)
    assert kernel.bounds.shape == (0, 2)


def test_objects_compose_to_what_the_text_says():
    x, y = mk.x_feature("a"), mk.y_feature("a")
    composed = {
        "exp(-abs(x.a - y.a) / parameter(s, 0.1))": mk.exp(-abs(x - y) / mk.parameter("s", 0.1)),
        "1 - 2 / sqrt(x.p[1]) ^ 3": 1 - 2 / mk.sqrt(mk.x_feature("p", 1)) ** 3,
        "min(log(n), 2) + max(2 ^ x.a, 1)": mk.minimum(mk.log(mk.graph_size()), 2)
        + mk.maximum(2**x, 1),
        "normalize(constant(2, bounds=(1, 3)) * product(a) + dot_product(p))": mk.normalize(
            mk.constant(2, (1, 3)) * mk.product("a") + "dot_product(p)"
        ),
        "convolution(kronecker_delta(a, 0.5, bounds=fixed), mean=false)": mk.convolution(
            mk.kronecker_delta("a", 0.5, "fixed"), mean=False
        ),
        "0.5 * square_exponential(a, 2) * rational_quadratic(a, 1, 3)": np.float64(0.5)
        * mk.square_exponential("a", 2)
        * mk.rational_quadratic("a", 1, 3),
        "1 + table(a, [[1, 0], [0, 1]]) * kronecker_delta(a, 0.5)": 1
        + mk.table("a", np.eye(2)) * mk.kronecker_delta("a", 0.5),
    }
    for text, kernel in composed.items():
        assert kernel == sw.Microkernel(text)
        assert pickle.loads(pickle.dumps(kernel)) == kernel
    assert x - y != y - x


@pytest.mark.parametrize(
    ("changes", "error", "words"),
    [
        ({"vertex": "kronecker_delta(lable, 0.5)"}, ValueError, "'lable'.*'label'"),
        ({"edge": "square_exponential(length"}, ValueError, "^edge: .*column"),
        ({"vertex": [1]}, ValueError, "^vertex: a microkernel is"),
        ({"vertex": 2}, ValueError, r"\[0, 1\]"),
        ({"q": 1}, ValueError, "strictly between"),
        ({"lmin": 0.5}, ValueError, "lmin"),
        ({"precision": "half"}, ValueError, "auto, single, double"),
        ({"backend": "gpu"}, ValueError, "auto, cpu, cuda"),
        ({"backend": "cuda:99"}, sw.DeviceError, "GPU"),
        ({"threads": 0}, ValueError, "threads"),
        ({"max_iterations": 1}, sw.ConvergenceError, "did not converge"),
    ],
)
def test_bad_settings_are_named(graphs, backend, changes, error, words):
    with pytest.raises(error, match=words) as caught:
        small_kernel(**{"backend": backend, **changes})(graphs)
    assert isinstance(caught.value, sw.Error)


def test_bad_arguments_are_named(graphs):
    kernel = small_kernel()
    with pytest.raises(ValueError, match=r"item 1 is a str.*from_smiles"):
        kernel([graphs[0], "CCO"])
    for pairs in ([(0, 99)], [(0, -1)], [(0.5, 1)], [(0, 1, 2)]):
        with pytest.raises(sw.InvalidInputError, match="pair"):
            kernel.pair_values(graphs, None, pairs)
    with pytest.raises(ValueError, match="24 x 24"):
        kernel.contract_gradient(graphs, None, np.ones((2, 2)))
    with pytest.raises(MemoryError, match="cannot allocate"):
        kernel(graphs[np.zeros(10**6, int)])


def test_progress_is_reported_and_can_stop_a_call(graphs, backend, capsys):
    reports = []
    small_kernel(backend=backend, progress=lambda *counts: reports.append(counts))(graphs)
    assert reports[-1][0] == reports[-1][1] >= 24 * 25 // 2
    small_kernel(backend=backend, progress=True)(graphs)
    assert "pairs" in capsys.readouterr().err
    with pytest.raises(ZeroDivisionError):
        small_kernel(backend=backend, progress=lambda done, total: 1 / 0)(graphs)


def test_a_long_call_lets_threads_run_and_answers_ctrl_c(graphs, backend):
    rng = np.random.default_rng(3)
    slow = sw.from_arrays([support.random_graph(rng, 30)])[np.zeros(8000, int)]
    kernel = small_kernel(backend=backend, q=1e-3, precision="double")
    sent = []

    # Only if the call has let go of the GIL can this thread send the signal.
    def interrupt():
        sent.append(time.monotonic())
        os.kill(os.getpid(), signal.SIGINT)

    before = kernel(graphs)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    started = time.monotonic()
    threading.Timer(0.3, interrupt).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            kernel(slow)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert sent[0] - started < 2
    assert time.monotonic() - sent[0] < 3
    assert_array_equal(kernel(graphs), before)


def test_threads_share_graphs(graphs, plain_graphs, backend):
    kernels = [
        small_kernel(backend=backend, q=q, normalize=True) for q in np.linspace(0.1, 0.5, 16)
    ]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda kernel: kernel(graphs), kernels))
    assert_array_equal(together, [kernel(sw.from_arrays(plain_graphs)) for kernel in kernels])


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_does_not_wait_for_its_parents_threads(graphs):
    kernel = small_kernel(backend="cpu", threads=2)
    expected = kernel(graphs)
    child = os.fork()
    if child == 0:
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(20)
        os._exit(0 if np.array_equal(kernel(graphs), expected) else 1)
    assert os.waitpid(child, 0)[1] == 0


@pytest.mark.gpu
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_child_that_is_forked_from_cuda_takes_the_cpu(graphs):
    expected = small_kernel()(graphs)

    def in_child():
        with pytest.warns(RuntimeWarning, match="uses the CPU: this process was forked"):
            assert_allclose(small_kernel()(graphs), expected, 1e-5)
        with pytest.raises(sw.DeviceError, match="forked"):
            small_kernel(backend="cuda")(graphs)

    child = multiprocessing.get_context("fork").Process(target=in_child, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0
    assert_array_equal(small_kernel()(graphs), expected)


@pytest.mark.data
def test_mutag_equals_graphdot(shared, backend):
    graphs = sw.read_graphs(shared / "data/tu/MUTAG")
    alike = "kronecker_delta(label, 0.5)"
    kernel = sw.MarginalizedKernel(alike, alike, 0.05, start="constant(1)", backend=backend)
    assert_allclose(kernel(graphs), np.load(shared / "expected/mutag_gram.npy"), rtol=1e-5)
    slopes = kernel(graphs[:6], eval_gradient=True)[1] / np.exp(kernel.theta)
    assert_allclose(slopes, np.load(shared / "expected/mutag_gradient.npy"), rtol=1e-4)
