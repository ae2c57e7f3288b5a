"""Puts each coefficient into its cell of the table of rows and variables."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from autoopt.words.encoding import Role
from autoopt.words.program import SURE, Concern, Row, Term, chance
from autoopt.words.quantities import Quantity

_NOWHERE = 1e-3  # the weight of leaving a number out, beside 1 for a cell that is certain
_CONTRADICTED = 0.05  # a cell with less chance than this on its own is a doubt, however it fits
_ROUNDS = 40


class Coefficient(NamedTuple):
    """A number with the network's logits for each row and each variable."""

    number: Quantity
    role: Role
    to_row: np.ndarray
    to_variable: np.ndarray

    def weights(self) -> np.ndarray:
        rows, variables = (np.exp(-np.logaddexp(0, -x)) for x in (self.to_row, self.to_variable))
        return np.outer(rows, variables).astype(float)


def fill(rows: Sequence[Row], coefficients: Sequence[Coefficient]) -> list[Quantity]:
    """Adds terms and concerns to `rows`, and returns the numbers that have no place."""
    if not coefficients:
        return []
    weights = np.stack([each.weights() for each in coefficients])
    single = np.array([[row.role != Role.SHARED] for row in rows])
    exclusive = np.array([[[each.role == Role.COEFFICIENT]] for each in coefficients]) & single
    exclusive = np.broadcast_to(exclusive, weights.shape)
    beliefs = _beliefs(weights, exclusive)

    taken = np.zeros(weights.shape[1:], bool)
    cells, unplaced = {}, []
    for i in np.argsort(-beliefs.max((1, 2)), kind="stable"):
        free = ~(taken & exclusive[i]) & (weights[i] > _NOWHERE)
        if free.any():
            cells[i] = np.unravel_index(np.where(free, beliefs[i], -1).argmax(), free.shape)
            taken[cells[i]] |= exclusive[i][cells[i]]
        else:
            unplaced.append(coefficients[i].number)

    for i, cell in cells.items():
        number, role, to_row, to_variable = coefficients[i]
        # One number may serve several variables ("both take") and rows (a cost and a budget).
        # It does so only in cells that no other number has.
        along_rows, along_variables = to_row.copy(), to_variable.copy()
        along_rows[cell[0]] = along_variables[cell[1]] = np.inf
        further = np.minimum.outer(along_rows, along_variables)
        further[taken & exclusive[i]] = -np.inf
        further[cell] = np.inf
        used = further > 0
        taken |= used & exclusive[i]
        for row, variable in np.argwhere(used):
            rows[row].terms.append(Term(int(variable), number, role == Role.SUBTRACTED))
        sureness = min(float(beliefs[i][used].sum()), chance(float(np.abs(further).min())))
        if weights[i][cell] < _CONTRADICTED:
            sureness = min(sureness, 0.5)
        if sureness < SURE:
            message = "It is not clear which variable and which limit “{}” belongs to."
            rows[int(cell[0])].concerns.append(Concern(message, number.words, sureness))
    for each in rows:
        each.terms.sort(key=lambda term: (term.variable, term.negative, term.number.words.start))
    return unplaced


def _beliefs(weights: np.ndarray, exclusive: np.ndarray) -> np.ndarray:
    """The chance of each `[number, row, variable]`, given that a cell holds one coefficient.

    Belief propagation for a matching: numbers bid for cells, and a cell that others bid for is less
    open. So a sure number pushes an unsure one to its second choice, which then becomes sure too.
    """
    offers = weights
    for _ in range(_ROUNDS):
        bids = exclusive * weights / (_NOWHERE + offers.sum((1, 2), keepdims=True) - offers)
        offers = weights / (1 + exclusive * (bids.sum(0) - bids))
    return offers / (_NOWHERE + offers.sum((1, 2), keepdims=True))
