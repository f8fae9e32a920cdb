"""SciPy's BLAS and LAPACK, callable from cached kernels.

numba's own bindings have no symmetric product, take no part of a matrix, and are slow to compile. Matrices here are in
row order, so Fortran sees each one transposed, and its upper triangle is our lower one.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import get_cython_function_address, intrinsic

from metaframe.arrays import Floats
from metaframe.kernels.jit import routine

_N, _T, _U, _V = b"NTUV"


def _fortran(library: str, name: str) -> Callable[..., int]:
    """Call by a symbol's name, because an address cannot be cached. LAPACK's last argument, its status, is returned.

    The first array's type chooses between single and double precision.
    """
    symbols = {types.float32: f"s{name}", types.float64: f"d{name}"}
    for symbol in symbols.values():
        binding.add_symbol(f"metaframe_{symbol}", get_cython_function_address(f"scipy.linalg.cython_{library}", symbol))
    address, integer = ir.IntType(8).as_pointer(), ir.IntType(32)

    def by_reference(context: Any, builder: Any, real: Any, kind: Any, value: Any) -> Any:
        if isinstance(kind, types.Array):
            return context.make_array(kind)(context, builder, value).data
        # Letters are integers too: on a little-endian machine the first byte is the letter.
        wanted = types.int32 if isinstance(kind, types.Integer) else real
        return cgutils.alloca_once_value(builder, context.cast(builder, value, kind, wanted))

    def call(typing: Any, *arguments: Any) -> Any:
        kinds = types.StarArgTuple.from_types([types.unliteral(kind) for kind in arguments])
        real = next(kind.dtype for kind in arguments if isinstance(kind, types.Array))

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            given = zip(kinds, cgutils.unpack_tuple(builder, values[0]), strict=True)
            status = cgutils.alloca_once_value(builder, integer(0))
            pointers = [by_reference(context, builder, real, *pair) for pair in given] + [status] * (
                library == "lapack"
            )
            shape = ir.FunctionType(ir.VoidType(), [address] * len(pointers))
            function = cgutils.get_or_insert_function(builder.module, shape, f"metaframe_{symbols[real]}")
            builder.call(function, [builder.bitcast(pointer, address) for pointer in pointers])
            return builder.load(status)

        return types.int32(kinds), generate

    bound: Callable[..., int] = intrinsic(call)
    return bound


_syrk, _gemm = _fortran("blas", "syrk"), _fortran("blas", "gemm")
_potrf, _potrs, _syevd = _fortran("lapack", "potrf"), _fortran("lapack", "potrs"), _fortran("lapack", "syevd")


@routine
def _pitch(matrix: Floats) -> int:
    return matrix.strides[0] // matrix.itemsize


@routine
def self_products(a: Floats, of_rows: bool, out: Floats) -> None:
    """The lower triangle of a @ a.T, or else of a.T @ a."""
    size, depth = (a.shape[0], a.shape[1]) if of_rows else (a.shape[1], a.shape[0])
    _syrk(_U, _T if of_rows else _N, size, depth, 1.0, a, _pitch(a), 0.0, out, _pitch(out))


@routine
def multiply(a: Floats, b: Floats, transpose_b: bool, out: Floats) -> None:
    """a @ b, or a @ b.T."""
    turn, columns = (_T, b.shape[0]) if transpose_b else (_N, b.shape[1])
    _gemm(turn, _N, columns, a.shape[0], a.shape[1], 1.0, b, _pitch(b), a, _pitch(a), 0.0, out, _pitch(out))


@routine
def cholesky(a: Floats, size: int) -> bool:
    """Replace the lower triangle of the leading block by its factor. False if it is not positive definite."""
    return _potrf(_U, size, a, _pitch(a)) == 0


@routine
def solve_factored(factor: Floats, size: int, rows: Floats) -> None:
    """Multiply each row, in place, by the inverse of the factored matrix."""
    _potrs(_U, size, rows.shape[0], factor, _pitch(factor), rows, _pitch(rows))


@routine
def eigenvectors(a: Floats, size: int, values: Floats, room: Floats) -> bool:
    """Replace the leading block by its eigenvectors, one a row. `room` holds 2 (size + 4)² numbers or more."""
    whole = 5 * size + 3
    return _syevd(_V, _U, size, a, _pitch(a), values, room[whole:], len(room) - whole, room, whole) == 0
