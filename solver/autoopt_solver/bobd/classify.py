"""LR-VCM: which variables are worth handing to the local solver, by logistic regression.

A trial solves the lower level of one member for a random choice of lower variables. Its label
says whether that improved the member notably. Variables whose presence significantly raises the
odds of that go to the lower level.
"""

import math

import numpy as np

from autoopt_solver.bobd.genetic import Population


class Trials:
    def __init__(self, tested: np.ndarray) -> None:
        self.tested = tested
        """The indices of the variables whose level is in question."""
        self._choices: list[np.ndarray] = []
        self._changes: list[tuple[float, float, float, float]] = []

    def __len__(self) -> int:
        return len(self._choices)

    def add(self, choice: np.ndarray, before: Population, after: Population) -> None:
        self._choices.append(choice)
        self._changes.append(
            (before.values[0], before.violations[0], after.values[0], after.violations[0])
        )

    def p_values(self) -> np.ndarray | None:
        """For each tested variable; None until there are enough trials, with both labels."""
        if len(self) < 2 * (len(self.tested) + 1):
            return None
        labels = self._labels()
        if labels.all() or not labels.any():
            return None
        return one_sided_p_values(np.array(self._choices, dtype=float), labels)

    def _labels(self) -> np.ndarray:
        """A notable gain ends feasible, and half of the way or more to the best trial's value."""
        before, broken_before, after, broken_after = np.array(self._changes).T
        feasible = broken_after == 0
        if not feasible.any():
            return broken_after < broken_before / 2
        best = after[feasible].min()
        # An infeasible member's value says nothing, so the worst feasible one stands in for it.
        worst = max(after[feasible].max(), before[broken_before == 0].max(initial=best))
        before = np.where(broken_before == 0, before, worst)
        moved = (broken_before > 0) | (after < before - 1e-6 * (1 + abs(before)))
        return feasible & moved & (after <= (before + best) / 2 + 1e-6 * (1 + abs(best)))


def one_sided_p_values(features: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Wald tests that each coefficient of a logistic regression is positive.

    Firth's penalty keeps the estimates finite when a feature decides the label outright, which is
    just the case that matters, and where the plain fit would report no significance at all.
    """
    design = np.column_stack([np.ones(len(features)), features - features.mean(axis=0)])
    ridge = 1e-6 * np.eye(design.shape[1])
    coefficients = np.zeros(design.shape[1])
    for _ in range(60):
        fitted = 1 / (1 + np.exp(-design @ coefficients))
        weighted = design * (fitted * (1 - fitted))[:, None]
        covariance = np.linalg.inv(design.T @ weighted + ridge)
        leverage = ((weighted @ covariance) * design).sum(axis=1)
        step = covariance @ design.T @ (labels - fitted + leverage * (0.5 - fitted))
        coefficients += step / max(1.0, abs(step).max() / 2)
        if abs(step).max() < 1e-4:
            break
    scores = (coefficients / np.sqrt(np.diag(covariance)))[1:]
    return np.array([math.erfc(score / math.sqrt(2)) / 2 for score in scores])
