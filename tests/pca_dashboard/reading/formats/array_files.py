"""The files of NumPy, MATLAB and R, as bytes."""

import io
import struct

import numpy as np
import scipy.io


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def mat(compressed=True, **variables):
    scipy.io.savemat(file := io.BytesIO(), variables, do_compression=compressed)
    return file.getvalue()


def rds(*integers):
    """A file of R's version 2 whose object is these integers, as "R Internals" lays them out."""
    return b"X\n" + struct.pack(f">{3 + len(integers)}i", 2, 0x40202, 0x20300, *integers)
