"""Calls a parallel Lean function on a NumPy array.

    beans build --shared collatz.lean -o libcollatz.so
    python3 collatz.py
"""

import ctypes
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

library = ctypes.CDLL("./libcollatz.so")
# As libcollatz.h declares them. The error is a c_void_p, since ctypes would lose the address of a c_char_p.
library.collatz_steps.restype = ctypes.c_void_p
library.collatz_steps.argtypes = [np.ctypeslib.ndpointer(np.uint64, flags="C"), ctypes.c_size_t,
                                  ctypes.POINTER(ctypes.POINTER(ctypes.c_uint32)),
                                  ctypes.POINTER(ctypes.c_size_t)]
library.collatz_free.argtypes = [ctypes.c_void_p]


def steps(starts: NDArray[np.uint64]) -> NDArray[np.uint32]:
    result, size = ctypes.POINTER(ctypes.c_uint32)(), ctypes.c_size_t()
    if error := library.collatz_steps(starts, starts.size, result, size):
        message = ctypes.string_at(error).decode()
        library.collatz_free(error)
        raise ValueError(message)
    counts = np.array(np.ctypeslib.as_array(result, (size.value,)), np.uint32)
    library.collatz_free(result)
    return counts


def main() -> None:
    starts = np.arange(1, 1_000_001, dtype=np.uint64)
    with ThreadPoolExecutor(4) as pool:  # ctypes lets go of Python's lock, so the calls overlap
        counts = np.concatenate(list(pool.map(steps, np.split(starts, 4))))
    print(f"{starts[counts.argmax()]} takes {counts.max()} steps")
    try:
        steps(np.zeros(1, np.uint64))
    except ValueError as error:
        print(f"refused: {error}")


if __name__ == "__main__":
    main()
