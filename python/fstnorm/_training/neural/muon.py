"""The Muon optimizer (Jordan et al. 2024), in 32-bit floats.

PyTorch's own always works in bfloat16, which is thirty times slower on a CPU that lacks it.
"""

import torch

_MOMENTUM = 0.95
_NEWTON_SCHULZ_STEPS = 5
_NEWTON_SCHULZ_TERMS = (3.4445, -4.7750, 2.0315)
# Gives the steps the size of AdamW's, so that both can share one learning rate.
_STEP_SCALE = 0.2


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: list[torch.Tensor], weight_decay: float) -> None:
        super().__init__(matrices, {"lr": 0.0, "weight_decay": weight_decay})

    def step(self) -> None:
        (group,) = self.param_groups
        for matrix in group["params"]:
            momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix.grad))
            momentum.lerp_(matrix.grad, 1 - _MOMENTUM)
            direction = _orthogonalized(matrix.grad.lerp(momentum, _MOMENTUM))
            matrix.data.mul_(1 - group["lr"] * group["weight_decay"])
            matrix.data.sub_(direction, alpha=group["lr"] * _STEP_SCALE * max(matrix.shape) ** 0.5)


def _orthogonalized(matrix: torch.Tensor) -> torch.Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalized(matrix.T).T
    first, third, fifth = _NEWTON_SCHULZ_TERMS
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    for _ in range(_NEWTON_SCHULZ_STEPS):
        gram = matrix @ matrix.T
        matrix = matrix.addmm(gram.addmm(gram, gram, beta=third, alpha=fifth), matrix, beta=first)
    return matrix
