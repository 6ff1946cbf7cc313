"""A linear-chain CRF over IOB tags, in which an invalid sequence has no probability."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from zsnlu.joint.losses import IMPOSSIBLE


class Chain(nn.Module):
    """`scores` are [batch, word, tag]; `mask` [batch, word] is true on real words."""

    may_start: Tensor
    may_follow: Tensor

    def __init__(self, tags: Sequence[str]) -> None:
        super().__init__()
        may_follow = [[b[0] != "I" or a[2:] == b[2:] for b in tags] for a in tags]
        self.register_buffer("may_follow", torch.tensor(may_follow), persistent=False)
        self.register_buffer("may_start", self.may_follow[tags.index("O")], persistent=False)
        self.weights = nn.Parameter(torch.zeros(len(tags), len(tags)))

    def path_score(self, scores: Tensor, mask: Tensor, path: Tensor) -> Tensor:
        emitted = self._started(scores).gather(2, path[..., None]).squeeze(2)
        moved = self._transitions()[path[:, :-1], path[:, 1:]]
        return (emitted * mask).sum(1) + (moved * mask[:, 1:]).sum(1)

    def log_partition(self, scores: Tensor, mask: Tensor) -> Tensor:
        return self._prefixes(scores, mask)[-1].logsumexp(-1).to(scores.dtype)

    def log_marginals(self, scores: Tensor, mask: Tensor) -> Tensor:
        backwards = self._transitions().double().exp().T
        suffixes = [torch.zeros_like(scores[:, 0], dtype=torch.double)]
        for t in range(scores.shape[1] - 1, 0, -1):
            step = _log_matmul(suffixes[-1] + scores[:, t], backwards)
            suffixes.append(step * mask[:, t, None])
        both = torch.stack(self._prefixes(scores, mask), 1) + torch.stack(suffixes[::-1], 1)
        return both.log_softmax(-1).to(scores.dtype)

    def best_path(self, scores: Tensor, mask: Tensor) -> Tensor:
        transitions, best, pointers = self._transitions(), self._started(scores)[:, 0], []
        stay = torch.arange(scores.shape[2], device=scores.device)
        for t in range(1, scores.shape[1]):
            step, previous = (best[:, None] + transitions.T).max(2)
            best = torch.where(mask[:, t, None], step + scores[:, t], best)
            pointers.append(torch.where(mask[:, t, None], previous, stay))
        path = [best.argmax(1, keepdim=True)]
        for previous in reversed(pointers):
            path.append(previous.gather(1, path[-1]))
        return torch.cat(path[::-1], 1)

    def _prefixes(self, scores: Tensor, mask: Tensor) -> list[Tensor]:
        forwards = self._transitions().double().exp()
        first, *rest = self._started(scores).double().unbind(1)
        prefixes = [first]
        for t, emitted in enumerate(rest, 1):
            step = _log_matmul(prefixes[-1], forwards) + emitted
            prefixes.append(torch.where(mask[:, t, None], step, prefixes[-1]))
        return prefixes

    def _transitions(self) -> Tensor:
        return self.weights.masked_fill(~self.may_follow, IMPOSSIBLE)

    def _started(self, scores: Tensor) -> Tensor:
        first = scores[:, :1].masked_fill(~self.may_start, IMPOSSIBLE)
        return torch.cat([first, scores[:, 1:]], 1)


def _log_matmul(log_x: Tensor, matrix: Tensor) -> Tensor:
    """Far faster than a logsumexp over tag pairs. Doubles keep it exact down to e^-690."""
    top = log_x.detach().amax(-1, keepdim=True)
    return ((log_x - top).exp() @ matrix).clamp_min(1e-300).log() + top
