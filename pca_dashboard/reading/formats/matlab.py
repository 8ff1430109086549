"""Reading the matrices of a MATLAB file, up to version 7, as sheets."""

import math
import struct
import warnings
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import scipy.io
import scipy.sparse
from numpy.typing import NDArray
from scipy.io.matlab import MatlabOpaque, MatReadError, mat_struct

from pca_dashboard.errors import Unreadable
from pca_dashboard.limits import Limits
from pca_dashboard.reading.formats.blocks import (
    Block,
    from_numpy,
    matrix_block,
    nested_name,
    open_blocks,
    open_matrix,
)
from pca_dashboard.reading.formats.input_file import InputFile
from pca_dashboard.reading.formats.matlab_elements import unpack_elements
from pca_dashboard.reading.formats.refusals import SAVE_AS, check_filled, check_shape, refusing_damage
from pca_dashboard.table import Reading

_DAMAGED = f"The MATLAB file is damaged or cut short. {SAVE_AS}"
# SciPy has no one class for its errors.
_ERRORS = (MatReadError, struct.error, TypeError, LookupError, ArithmeticError, UnboundLocalError)
_REAL_KINDS = "biuf"  # NumPy's codes for booleans, integers and floats


class MatlabFile:
    """An open MATLAB file. `sheets` names its matrices, the largest first.

    The vectors of one length, such as `weight` and `height`, are together one more sheet.
    """

    def __init__(self, path: Path, limits: Limits) -> None:
        self._limits = limits
        with refusing_damage(_DAMAGED, *_ERRORS), warnings.catch_warnings(action="ignore"):
            file: Any = unpack_elements(path, limits)
            arrays = dict(_arrays("", scipy.io.loadmat(file, struct_as_record=False)))
        self._matrices = {name: array for name, array in arrays.items() if _is_real(array)}
        self._vectors = _vectors_by_length(arrays)
        sizes = {name: math.prod(matrix.shape) for name, matrix in self._matrices.items()}
        for name, vectors in self._vectors.items():
            sizes[name] = sum(map(len, vectors.values()))
            for part in vectors:
                sizes.pop(part, None)
        # A matrix comes before an array of more dimensions, which is listed so that its refusal can be read.
        self.sheets = sorted(sizes, key=lambda name: (self._has_many_dimensions(name), -sizes[name]))
        if not self.sheets:
            raise _no_matrix(arrays)

    def open(self, name: str, reading: Reading) -> InputFile:
        """Open one of the sheets."""
        if vectors := self._vectors.get(name):
            blocks = [matrix_block([part], vector) for part, vector in vectors.items()]
            return open_blocks(blocks, len(next(iter(vectors.values()))), reading, self._limits)
        matrix = self._matrices[name]
        if scipy.sparse.issparse(matrix):
            return self._open_sparse(matrix, reading)
        return open_matrix(name, matrix, reading, self._limits)

    def _has_many_dimensions(self, name: str) -> bool:
        """Return True if a sheet is an array that has more dimensions than a table."""
        return name in self._matrices and sum(size > 1 for size in self._matrices[name].shape) > 2

    def _open_sparse(self, matrix: Any, reading: Reading) -> InputFile:
        """Open a sparse matrix, whose zeros are written out a few rows at a time."""
        height, width = matrix.shape
        check_shape(height, width, self._limits)
        check_filled(height * width, matrix.nnz)
        with refusing_damage(_DAMAGED):
            matrix.check_format(full_check=True)  # a place outside the matrix would crash its conversion
            rows = matrix.tocsr()

        def cells(start: int, stop: int) -> pa.Array:
            return from_numpy(rows[start:stop].toarray().ravel())

        return open_blocks([Block([""] * width, cells)], height, reading, self._limits, has_header=False)


def _arrays(outer: str, variables: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Yield each variable with its name. A single struct gives its fields instead, such as "data.X"."""
    for name, value in variables.items():
        if name.startswith("_"):  # SciPy's own entries. No name in MATLAB begins so.
            continue
        is_single = isinstance(value, np.ndarray) and value.size == 1
        if is_single and isinstance(value.item(), mat_struct):
            yield from _arrays(nested_name(outer, name), vars(value.item()))
        else:
            yield nested_name(outer, name), value


def _is_real(array: Any) -> bool:
    """Return True for an array of several real numbers or logical values."""
    is_array = isinstance(array, np.ndarray) or scipy.sparse.issparse(array)
    return is_array and array.dtype.kind in _REAL_KINDS and math.prod(array.shape) > 1


def _vectors_by_length(arrays: dict[str, Any]) -> dict[str, dict[str, NDArray[Any]]]:
    """Return, by a sheet's name, each set of vectors of one length in which several hold numbers."""
    by_length: dict[int, dict[str, NDArray[Any]]] = defaultdict(dict)
    for name, array in arrays.items():
        if (vector := _as_vector(array)) is not None:
            by_length[len(vector)][name] = vector
    return {
        f"Vectors of length {length}": vectors
        for length, vectors in by_length.items()
        if sum(map(_is_real, vectors.values())) > 1
    }


def _as_vector(array: Any) -> NDArray[Any] | None:
    """Return a single row or column of numbers or of texts as a flat array, and None for anything else."""
    if not isinstance(array, np.ndarray) or array.size != max(array.shape, default=0):
        return None
    vector = array.ravel()
    if _is_real(vector) or vector.dtype.kind == "U":
        return vector
    if all(isinstance(cell, np.ndarray) and cell.dtype.kind == "U" for cell in vector):
        return np.array([" ".join(cell.ravel()) for cell in vector], object)
    return None


def _no_matrix(arrays: dict[str, Any]) -> Unreadable:
    """Return the refusal of a file that has no matrix of real numbers."""
    if any(isinstance(array, MatlabOpaque) for array in arrays.values()):
        return Unreadable(
            "The MATLAB file holds a table or another object that only MATLAB can read. "
            "Save it with writetable, or save the matrix that table2array gives, and upload that."
        )
    return Unreadable(
        "The MATLAB file holds no matrix of real numbers. Cell arrays, arrays of structs, text and complex "
        "numbers are not read. Save a matrix with a row for each sample and upload that."
    )
