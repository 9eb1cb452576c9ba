"""Fits a line with PyTorch on any number of ranks, and resumes from its checkpoint. It is written for torchrun."""
import os
import sys
import time

import torch
import torch.distributed as dist

STEPS = 60
CHECKPOINT = "train.pt"
pause = float(sys.argv[1]) if len(sys.argv) > 1 else 0

dist.init_process_group("gloo")
rank, size = dist.get_rank(), dist.get_world_size()

line, first = torch.nn.Linear(1, 1), 0
if os.path.exists(CHECKPOINT):
    state, first = torch.load(CHECKPOINT)
    line.load_state_dict(state)
model = torch.nn.parallel.DistributedDataParallel(line)
optimizer = torch.optim.SGD(model.parameters(), lr=0.3)

x = torch.linspace(-1, 1, 240)[rank::size, None]
for step in range(first, STEPS):
    optimizer.zero_grad()
    torch.nn.functional.mse_loss(model(x), 3 * x + 2).backward()
    optimizer.step()
    if rank == 0 and step % 20 == 0:
        torch.save((line.state_dict(), step + 1), CHECKPOINT + ".new")
        os.replace(CHECKPOINT + ".new", CHECKPOINT)
        print(f"step {step} on {size} ranks")
    time.sleep(pause)

if rank == 0:
    os.remove(CHECKPOINT)
    print(f"y = {line.weight.item():.2f} x + {line.bias.item():.2f}")
dist.destroy_process_group()
