"""A linear-chain conditional random field over the entity tags."""

import torch
from torch import Tensor, nn

from autoopt.words.tags import TAGS, TRANSITIONS, viterbi


class CRF(nn.Module):
    """Scores one text at a time: `scores[position, tag]`."""

    def __init__(self) -> None:
        super().__init__()
        self.learned = nn.Parameter(torch.zeros(len(TAGS), len(TAGS)))

    @property
    def transitions(self) -> Tensor:
        return self.learned + torch.from_numpy(TRANSITIONS).to(self.learned.device)

    def log_partition(self, scores: Tensor) -> Tensor:
        """The forward algorithm."""
        transitions = self.transitions
        total = transitions[0] + scores[0]
        for row in scores[1:].unbind():
            total = torch.logsumexp(total[:, None] + transitions, 0) + row
        return torch.logsumexp(total, 0)

    def loss(self, scores: Tensor, tags: Tensor) -> Tensor:
        """The negative log-likelihood of `tags`."""
        before = torch.cat([tags.new_zeros(1), tags[:-1]])
        path = scores.gather(1, tags[:, None]).sum() + self.transitions[before, tags].sum()
        return self.log_partition(scores) - path

    def marginals(self, scores: Tensor) -> Tensor:
        """Each tag's probability at each position, which is the log-partition's gradient."""
        with torch.enable_grad():
            scores = scores.detach().requires_grad_()
            return torch.autograd.grad(self.log_partition(scores), scores)[0]

    def decode(self, scores: Tensor) -> list[int]:
        return viterbi(scores.detach().cpu().numpy(), self.transitions.detach().cpu().numpy())
