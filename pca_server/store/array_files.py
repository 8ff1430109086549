"""Arrays as .npy files. Large ones are mapped, so that workers share one copy."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from pca_dashboard.limits import MB

MIN_MAPPED_BYTES = 2 * MB


def save_array(path: Path, array: np.ndarray) -> None:
    """Write an array to a .npy file."""
    # np.save reports a full disk without its errno; a plain write keeps it.
    with path.open("wb") as file:
        np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(array))
        file.write(array.ravel("A").view(np.uint8).data)


def load_array(path: Path) -> np.ndarray:
    """Return the array in a .npy file. The array is read-only, and holds no file open."""
    with path.open("rb") as file:
        np.lib.format.read_magic(file)
        shape, is_fortran, dtype = np.lib.format.read_array_header_1_0(file)
        start = file.tell()
    return np.ndarray(shape, dtype, file_bytes(path), start, order="F" if is_fortran else "C")


def file_bytes(path: Path) -> bytes | pa.Buffer:
    """Return a file's content: read into memory if the file is small, and otherwise mapped."""
    if path.stat().st_size < MIN_MAPPED_BYTES:
        return path.read_bytes()
    # Python's own mmap keeps a file descriptor for each map, and macOS allows a process 256 of them.
    # Arrow's map stays valid after its file is closed.
    with pa.memory_map(str(path)) as file:
        return file.read_buffer()


def is_mapped(array: np.ndarray) -> bool:
    """Return True if `load_array` mapped this array from its file, and did not read it into memory."""
    return isinstance(array.base, pa.Buffer)
