"""The same convolutional network and training in PyTorch and JAX.

A block is a 3 x 3 convolution, 2 x 2 max pooling if its name ends in p, batch normalisation and
ReLU. Then come dropout and one linear layer. Pictures are [rows][height][width][channels].
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from harness import THREADS
from training_peers import Floats, Labels, descend, first_parameters

BATCH = 64
CLASSES = 10
DROPOUT = 0.2
RATE = 0.001


@dataclass(frozen=True)
class Network:
    shape: tuple[int, int, int]
    blocks: str

    def __str__(self) -> str:
        return f"{'x'.join(map(str, self.shape))}:{self.blocks}-{CLASSES}"

    def convolutions(self) -> Iterator[tuple[int, int, bool]]:
        """Each block's channels in and out, and whether it pools."""
        inputs = self.shape[2]
        for block in self.blocks.split(","):
            outputs = int(block.removesuffix("p"))
            yield inputs, outputs, block.endswith("p")
            inputs = outputs

    def features(self) -> int:
        """The inputs of the linear layer."""
        halvings = self.blocks.count("p")
        channels = list(self.convolutions())[-1][1]
        return (self.shape[0] >> halvings) * (self.shape[1] >> halvings) * channels


SMALL = Network((28, 28, 1), "16p,32p,64,64p")
LARGER = Network((32, 32, 3), "32p,64p,128p,128")


def pytorch_model(network: Network, seed: int = 1) -> Any:
    """Channels last, with subnormals flushed."""
    import torch
    from torch import nn

    torch.set_flush_denormal(True)
    torch.set_num_threads(THREADS)
    torch.manual_seed(seed)
    layers: list[Any] = []
    for inputs, outputs, pools in network.convolutions():
        layers.append(nn.Conv2d(inputs, outputs, 3, padding=1, bias=False))
        layers += [nn.MaxPool2d(2)] if pools else []
        layers += [nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)]
    last = nn.Linear(network.features(), CLASSES)
    nn.init.xavier_uniform_(last.weight)
    model: Any = nn.Sequential(*layers, nn.Flatten(), nn.Dropout(DROPOUT), last)
    return model.to(memory_format=torch.channels_last)


def pytorch_step(model: Any, optimizer: Any, x: Any, y: Any, bfloat16: bool = False) -> float:
    import torch

    with torch.autocast("cpu", torch.bfloat16, enabled=bfloat16):
        loss = torch.nn.functional.cross_entropy(model(x.permute(0, 3, 1, 2)), y)
    optimizer.zero_grad()
    torch.autograd.backward(loss)
    optimizer.step()
    return float(loss.item())


def pytorch_epochs(
    network: Network, pictures: Floats, labels: Labels, bfloat16: bool = False
) -> Iterator[float]:
    """With no DataLoader in the way, and a fused optimizer."""
    import torch

    model = pytorch_model(network)
    optimizer = torch.optim.AdamW(model.parameters(), lr=RATE, weight_decay=0, fused=True)
    x, y = torch.from_numpy(pictures), torch.from_numpy(labels)
    while True:
        batches = torch.split(torch.randperm(len(x)), BATCH)
        losses = [pytorch_step(model, optimizer, x[rows], y[rows], bfloat16) for rows in batches]
        yield float(np.mean(losses))


def jax_loss(network: Network, parameters: Any, values: Any, truth: Any, key: Any) -> Any:
    import jax
    from jax import numpy as jnp

    for i, (_, _, pools) in enumerate(network.convolutions()):
        weights, scale, shift = parameters[3 * i : 3 * i + 3]
        layout = ("NHWC", "HWIO", "NHWC")
        values = jax.lax.conv_general_dilated(values, weights, (1, 1), "SAME", None, None, layout)
        if pools:
            # Several times faster to differentiate than reduce_window.
            rows, height, width, channels = values.shape
            even = values[:, : height // 2 * 2, : width // 2 * 2]
            values = even.reshape(rows, height // 2, 2, width // 2, 2, channels).max((2, 4))
        spread = jax.lax.rsqrt(values.var((0, 1, 2)) + 1e-5)
        values = jax.nn.relu((values - values.mean((0, 1, 2))) * spread * scale + shift)
    values = values.reshape(len(values), -1)
    values *= jax.random.bernoulli(key, 1 - DROPOUT, values.shape) / (1 - DROPOUT)
    logits = values @ parameters[-2] + parameters[-1]
    return -jnp.take_along_axis(jax.nn.log_softmax(logits), truth[:, None], 1).mean()


def jax_epochs(network: Network, pictures: Floats, labels: Labels) -> Iterator[float]:
    """Each step is compiled: inside one scan, XLA's convolutions are many times slower on a CPU.

    It is spared the running means and variances.
    """
    import jax
    from jax import numpy as jnp

    def step(state: Any, x: Any, y: Any, batch: Any) -> Any:
        key = jax.random.key(state[3].astype(int))
        of_batch = partial(jax_loss, network, values=x[batch], truth=y[batch], key=key)
        loss, gradient = jax.value_and_grad(of_batch)(state[0])
        return descend("adamw", RATE, state, gradient), loss

    compiled_step = jax.jit(step)
    random = np.random.default_rng(1)
    first: list[Any] = []
    for inputs, outputs, _ in network.convolutions():
        weights = random.uniform(-1, 1, (3, 3, inputs, outputs)) / np.sqrt(9 * inputs)
        first += [weights, np.ones(outputs), np.zeros(outputs)]
    first += first_parameters([network.features(), CLASSES])
    parameters = [jnp.asarray(p, jnp.float32) for p in first]
    zeros = [jnp.zeros_like(p) for p in parameters]
    state = (parameters, zeros, zeros, jnp.float32(0))
    x, y = jnp.asarray(pictures), jnp.asarray(labels)
    while True:
        losses = []
        for batch in random.permutation(len(x)).reshape(-1, BATCH):
            state, loss = compiled_step(state, x, y, batch)
            losses.append(loss)
        yield float(np.mean(np.asarray(losses)))


TRAINERS: dict[str, Callable[[Network, Floats, Labels], Iterator[float]]] = {
    "PyTorch": pytorch_epochs,
    "PyTorch, bfloat16": partial(pytorch_epochs, bfloat16=True),
    "JAX": jax_epochs,
}
