"""A hash table of 64-bit keys in NumPy. Binary search is several times slower for a batch's n-grams."""

import numpy as np

from readworthy_worker.text.arrays import Ints, Keys

_SCATTER = np.uint64(0xD6E8FEB86659FD93)  # any large odd number
_SLOTS_PER_KEY_BITS = 3  # sparse enough that most absent keys meet an empty slot at once


class KeyIndex:
    """Finds where keys stand in a fixed array of distinct keys, by linear probing."""

    def __init__(self, keys: Keys) -> None:
        bits = len(keys).bit_length() + _SLOTS_PER_KEY_BITS
        self._keys = keys
        self._shift = np.uint64(64 - bits)
        # In the order of their home slots, each key takes its home or the slot after the previous key.
        homes = self._homes(keys)
        order = np.argsort(homes)
        steps = np.arange(len(keys))
        slots = np.maximum.accumulate(homes[order] - steps) + steps
        self._table = np.full(max(1 << bits, slots.max(initial=0) + 2), -1, np.int32)
        self._table[slots] = order

    def _homes(self, keys: Keys) -> Ints:
        homes = keys * _SCATTER
        homes >>= self._shift
        return homes.view(np.int64)

    def find(self, keys: Keys) -> tuple[Ints, Ints]:
        """The indices of those `keys` that are listed, in no particular order, and where each is listed."""
        slots = self._homes(keys)
        entries = self._table.take(slots)
        asked = np.flatnonzero(entries >= 0)
        slots, entries = slots[asked], entries[asked]
        found, positions = [asked[:0]], [entries[:0]]
        while len(asked):
            equal = self._keys.take(entries) == keys[asked]
            hits, misses = np.flatnonzero(equal), np.flatnonzero(~equal)
            found.append(asked[hits])
            positions.append(entries[hits])
            slots = slots[misses] + 1
            entries = self._table.take(slots)
            occupied = np.flatnonzero(entries >= 0)
            asked, slots, entries = asked[misses[occupied]], slots[occupied], entries[occupied]
        return np.concatenate(found), np.concatenate(positions)
