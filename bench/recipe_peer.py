"""A whole training run in PyTorch, for recipes.py, which prints its test accuracy as JSON.

AdamW with decay 0.05 and one cycle up to 0.004, with a tenth of the rows held out. The pictures
stay in memory, and each batch is shifted and flipped at once.
"""

import argparse
import json
from pathlib import Path
from typing import Any

import convolution_peers as peers
import numpy as np
import torch
from PIL import Image
from training import read_idx


def read_part(folder: Path, idx_name: str, subfolder: str) -> tuple[Any, Any]:
    pixels: Any
    if (folder / subfolder).is_dir():
        files = sorted((folder / subfolder).glob("*/*.jpg"))
        pixels = np.stack([np.asarray(Image.open(file).convert("RGB")) for file in files])
        labels = np.unique([file.parent.name for file in files], return_inverse=True)[1]
    else:
        pixels = read_idx(folder, f"{idx_name}-images", 16).reshape(-1, 28, 28, 1)
        labels = read_idx(folder, f"{idx_name}-labels", 8)
    return torch.tensor(pixels).float(), torch.tensor(labels).long()


def distort(x: Any, shift: int, flip: bool) -> Any:
    """One gather for the batch. Beyond a picture its edge goes on."""
    if shift == 0 and not flip:
        return x
    rows, side = x.shape[:2]
    moves = torch.randint(-shift, shift + 1, (2, rows, 1))
    down, across = (torch.arange(side) + moves).clamp(0, side - 1)
    if flip:
        across = torch.where(torch.rand(rows, 1) < 0.5, across.flip(1), across)
    return x[torch.arange(rows)[:, None, None], down[:, :, None], across[:, None, :]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--epochs", type=int, required=True)
    parser.add_argument("--shift", type=int, default=0)
    parser.add_argument("--flip", action="store_true")
    arguments = parser.parse_args()
    x, y = read_part(arguments.data, "train", "train")
    test_x, test_y = read_part(arguments.data, "t10k", "test")
    mean, deviation = x.mean(), x.std()
    for pictures in (x, test_x):
        pictures.sub_(mean).div_(deviation)

    model = peers.pytorch_model(peers.SMALL if x.shape[3] == 1 else peers.LARGER)
    training = torch.randperm(len(x))[len(x) // 10 :]
    steps = arguments.epochs * len(torch.split(training, peers.BATCH))
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.004, total_steps=steps)
    for _ in range(arguments.epochs):
        for rows in torch.split(training[torch.randperm(len(training))], peers.BATCH):
            batch = distort(x[rows], arguments.shift, arguments.flip)
            peers.pytorch_step(model, optimizer, batch, y[rows])
            schedule.step()
    model.eval()
    with torch.inference_mode():
        answers = [model(part.permute(0, 3, 1, 2)).argmax(1) for part in test_x.split(250)]
    print(json.dumps({"accuracy": (torch.cat(answers) == test_y).double().mean().item()}))


if __name__ == "__main__":
    main()
