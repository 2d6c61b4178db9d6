"""Random numbers as a function of a seed and a counter (the SplitMix64 generator), so no state is shared."""

import numpy as np

from .compiling import kernel


@kernel
def derive(seed: int, counter: int) -> int:
    """64 random bits, which also serve as a further seed."""
    bits = np.uint64(seed) + np.uint64(counter + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(bits ^ (bits >> np.uint64(31)))  # type: ignore[return-value]


@kernel
def below(bits: int, limit: int) -> int:
    return ((bits & 0xFFFFFFFF) * limit) >> 32


@kernel
def uniform(bits: int) -> float:
    return (bits & (2**53 - 1)) / 2.0**53
