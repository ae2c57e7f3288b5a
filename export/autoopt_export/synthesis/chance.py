"""Random choices, in the words that the generators use."""

import math
import random
from collections.abc import Mapping
from typing import TypeVar

T = TypeVar("T")


class Chance(random.Random):
    def maybe(self, probability: float) -> bool:
        return self.random() < probability

    def one(self, *options: T) -> T:
        return options[int(self.random() * len(options))]

    def weighted(self, weights: Mapping[T, float]) -> T:
        return self.choices(list(weights), list(weights.values()))[0]

    def sometimes(self, probability: float, text: str) -> str:
        return text if self.random() < probability else ""

    def log_uniform(self, low: float, high: float) -> float:
        return math.exp(self.uniform(math.log(low), math.log(high)))
