"""The same training job in PyTorch, JAX and scikit-learn.

Each trainer starts from Glorot's weights, as neural does, and yields once an epoch with its mean
loss. Peers are imported only when they run.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from harness import THREADS
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Labels = NDArray[np.int64]


@dataclass(frozen=True)
class Recipe:
    widths: Sequence[int]
    batch: int
    optimizer: str  # "sgd" or "adamw"
    rate: float


def first_parameters(widths: Sequence[int]) -> list[Floats]:
    """Each layer's weights, [inputs][outputs], and then its bias."""
    random = np.random.default_rng(1)
    parameters = []
    for inputs, outputs in pairwise(widths):
        bound = np.sqrt(6 / (inputs + outputs))
        parameters.append(random.uniform(-bound, bound, (inputs, outputs)).astype(np.float32))
        parameters.append(np.zeros(outputs, np.float32))
    return parameters


def pytorch_epochs(recipe: Recipe, rows: Floats, labels: Labels) -> Iterator[float]:
    """With no DataLoader or modules in the way, a fused optimizer, and subnormals flushed."""
    import torch
    from torch.nn import functional

    torch.set_flush_denormal(True)
    torch.set_num_threads(THREADS)
    torch.manual_seed(1)
    parameters = [torch.tensor(p, requires_grad=True) for p in first_parameters(recipe.widths)]
    kind = torch.optim.SGD if recipe.optimizer == "sgd" else torch.optim.AdamW
    optimizer = kind(parameters, lr=recipe.rate, weight_decay=0, fused=True)
    x, y = torch.from_numpy(rows), torch.from_numpy(labels)
    while True:
        losses = []
        for batch in torch.split(torch.randperm(len(x)), recipe.batch):
            values = x.index_select(0, batch)
            for i in range(0, len(parameters), 2):
                values = values.relu_() if i else values
                values = torch.addmm(parameters[i + 1], values, parameters[i])
            loss = functional.cross_entropy(values, y.index_select(0, batch))
            optimizer.zero_grad()
            torch.autograd.backward(loss)
            optimizer.step()
            losses.append(loss.item())
        yield float(np.mean(losses))


def descend(optimizer: str, rate: float, state: Any, gradient: Any) -> Any:
    """A step in JAX, on the parameters, the two averages of Adam and the count of steps."""
    import jax
    from jax import numpy as jnp

    parameters, mean, square, step = state
    step += 1
    if optimizer == "adamw":
        mean = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, mean, gradient)
        square = jax.tree.map(lambda v, g: 0.999 * v + 0.001 * g * g, square, gradient)
        first, second = 1 / (1 - 0.9**step), 1 / (1 - 0.999**step)
        gradient = jax.tree.map(
            lambda m, v: m * first / (jnp.sqrt(v * second) + 1e-8), mean, square
        )
    parameters = jax.tree.map(lambda p, g: p - rate * g, parameters, gradient)
    return parameters, mean, square, step


def jax_epochs(recipe: Recipe, rows: Floats, labels: Labels) -> Iterator[float]:
    """A whole epoch is one compiled scan."""
    import jax
    from jax import numpy as jnp

    def batch_loss(parameters: Any, values: Any, truth: Any) -> Any:
        for i in range(0, len(parameters), 2):
            values = (jax.nn.relu(values) if i else values) @ parameters[i] + parameters[i + 1]
        return -jnp.take_along_axis(jax.nn.log_softmax(values), truth[:, None], 1).mean()

    def epoch(state: Any, x: Any, y: Any, batches: Any) -> Any:
        def step(state: Any, batch: Any) -> Any:
            loss, gradient = jax.value_and_grad(batch_loss)(state[0], x[batch], y[batch])
            return descend(recipe.optimizer, recipe.rate, state, gradient), loss

        return jax.lax.scan(step, state, batches)

    parameters = [jnp.asarray(p) for p in first_parameters(recipe.widths)]
    zeros = [jnp.zeros_like(p) for p in parameters]
    state = (parameters, zeros, zeros, jnp.float32(0))
    x, y = jnp.asarray(rows), jnp.asarray(labels)
    random = np.random.default_rng(1)
    compiled = jax.jit(epoch)
    while True:
        state, losses = compiled(state, x, y, random.permutation(len(x)).reshape(-1, recipe.batch))
        yield float(np.mean(np.asarray(losses)))


def scikit_learn_epochs(recipe: Recipe, rows: Floats, labels: Labels) -> Iterator[float]:
    """In float32, with no check for NaN, and no momentum or penalty to compute."""
    import sklearn
    from sklearn.neural_network import MLPClassifier

    sklearn.set_config(assume_finite=True)
    model = MLPClassifier(
        recipe.widths[1:-1],
        solver="sgd" if recipe.optimizer == "sgd" else "adam",
        alpha=0,
        batch_size=recipe.batch,
        learning_rate_init=recipe.rate,
        momentum=0,
        nesterovs_momentum=False,
        random_state=np.random.RandomState(1),
    )
    while True:
        yield model.partial_fit(rows, labels, classes=np.arange(recipe.widths[-1])).loss_


TRAINERS: dict[str, Callable[[Recipe, Floats, Labels], Iterator[float]]] = {
    "PyTorch": pytorch_epochs,
    "JAX": jax_epochs,
    "scikit-learn": scikit_learn_epochs,
}
