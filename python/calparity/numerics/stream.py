"""R's random stream: the draws that follow `set.seed(seed)` with the Mersenne Twister."""

from collections.abc import Iterator

import numpy as np

from calparity.numerics.blocks import Floats, Ints

# Above this size, R samples up to half of a population by redrawing duplicates.
HASHED_POPULATION = 10_000_000


class RStream:
    def __init__(self, seed: int, sample_kind: str = "Rejection") -> None:
        # R scrambles the seed with a congruential generator, and discards 51 of its values.
        multipliers = np.full(675, 69069, np.uint32).cumprod(dtype=np.uint32)
        increments = np.append(np.uint32(1), multipliers[:-1]).cumsum(dtype=np.uint32)
        key = (multipliers * np.uint32(seed % 2**32) + increments)[51:]
        self._twister = np.random.MT19937(0)
        self._twister.state = {"bit_generator": "MT19937", "state": {"key": key, "pos": 624}}
        self._rounding = sample_kind == "Rounding"
        self._words = self._endless_words()

    def uniforms(self, size: int) -> Floats:
        """`runif(size)`. Use a stream for uniforms or for samples: samples read ahead."""
        words = self._twister.random_raw(size)
        uniforms: Floats = np.maximum(words * 2.0**-32, 2.328306437080797e-10 / 2)
        return uniforms

    def sample(self, n: int, size: int) -> Ints:
        """`sample.int(n, size) - 1`."""
        if n > HASHED_POPULATION and size <= n / 2:
            seen: dict[int, None] = {}
            while len(seen) < size:
                seen[self._index(n)] = None
            return np.array(list(seen), dtype=np.int64)
        pool, drawn = list(range(n)), []
        for left in range(n, n - size, -1):
            index = self._index(left)
            drawn.append(pool[index])
            pool[index] = pool[left - 1]
        return np.array(drawn, dtype=np.int64)

    def _index(self, n: int) -> int:
        if self._rounding:
            return int(n * (next(self._words) * 2.0**-32))
        bits = (n - 1).bit_length()
        while True:
            value = next(self._words) >> 16
            if bits >= 16:
                value = value << 16 | next(self._words) >> 16
            value &= (1 << bits) - 1
            if value < n:
                return value

    def _endless_words(self) -> Iterator[int]:
        while True:
            yield from self._twister.random_raw(1024).tolist()
