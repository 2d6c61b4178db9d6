"""Vectors of `LANES` numbers for kernels. LLVM maps them onto whatever registers the CPU has.

Numba's own vectoriser cannot keep a block of sums in registers across a loop. These functions work only
inside kernels. Integers have 32 bits and wrap; a comparison gives -1 where it holds and 0 elsewhere.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

LANES = 32
Vector = Any

INTEGERS = ir.VectorType(ir.IntType(32), LANES)
REALS = ir.VectorType(ir.FloatType(), LANES)


class VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, real: bool) -> None:
        self.real = real
        super().__init__(f"xlbench.forest.{'reals' if real else 'integers'}")


@register_model(VectorType)
class VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: VectorType) -> None:
        super().__init__(manager, kind, REALS if kind.real else INTEGERS)


integers, reals = VectorType(real=False), VectorType(real=True)


def _function(result: Any, emit: Callable[..., Any]) -> Any:
    """A function for kernels, compiled in place to `emit(builder, *arguments)`."""

    def stand_in(*arguments: Any) -> Any:
        raise TypeError("Vector functions work only in compiled code. Unset NUMBA_DISABLE_JIT.")

    type_callable(stand_in)(lambda context: lambda first=None, second=None, third=None: result)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        unpacked = [
            context.make_array(kind)(context, builder, value).data
            if isinstance(kind, types.Array)
            else context.cast(builder, value, kind, types.int64 if isinstance(kind, types.Integer) else kind)
            for kind, value in zip(signature.args, values, strict=True)
        ]
        emitted = emit(builder, *unpacked)
        return context.get_dummy_value() if result == types.void else emitted

    lower_builtin(stand_in, types.VarArg(types.Any))(lower)
    return stand_in


def _address(builder: Any, data: Any, index: Any) -> Any:
    return builder.gep(builder.bitcast(data, ir.VectorType(data.type.pointee, LANES).as_pointer()), [index])


def _load(builder: Any, data: Any, index: Any) -> Any:
    return builder.zext(builder.load(_address(builder, data, index), align=1), INTEGERS)


def _store(builder: Any, data: Any, index: Any, vector: Any) -> None:
    builder.store(vector, _address(builder, data, index), align=1)


def _splat(builder: Any, number: Any) -> Any:
    narrow = builder.trunc(number, INTEGERS.element)
    first = builder.insert_element(INTEGERS(ir.Undefined), narrow, INTEGERS.element(0))
    return builder.shuffle_vector(first, first, INTEGERS(None))


def _holds(builder: Any, condition: Any) -> Any:
    return builder.icmp_signed("<", condition, INTEGERS(None))


def _where(builder: Any, condition: Any, chosen: Any, otherwise: Any) -> Any:
    return builder.select(_holds(builder, condition), chosen, otherwise)


def _lane_bits(builder: Any, condition: Any) -> Any:
    return builder.zext(builder.bitcast(_holds(builder, condition), ir.IntType(LANES)), ir.IntType(64))


def _marked(builder: Any, bits: Any) -> Any:
    own_bit = builder.and_(_splat(builder, bits), INTEGERS([1 << lane for lane in range(LANES)]))
    return builder.sext(builder.icmp_signed("!=", own_bit, INTEGERS(None)), INTEGERS)


def _reduction(operation: str) -> Any:
    def emit(builder: Any, vector: Any) -> Any:
        kind, name = (
            ir.FunctionType(INTEGERS.element, [INTEGERS]),
            f"llvm.vector.reduce.{operation}.v{LANES}i32",
        )
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [vector])

    return _function(types.int32, emit)


def _empty_assembly(builder: Any) -> None:
    builder.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], side_effect=True)


load = _function(integers, _load)  # (contiguous array of 16 or 32 bits, position counted in vectors)
store = _function(types.void, _store)
splat = _function(integers, _splat)
where = _function(integers, _where)
as_reals = _function(reals, lambda builder, vector: builder.sitofp(vector, REALS))
as_bits = _function(integers, lambda builder, vector: builder.bitcast(vector, INTEGERS))
lane_sum = _reduction("add")
lane_max = _reduction("smax")
lane_bits = _function(types.int64, _lane_bits)  # a bit for each lane where a comparison held
marked = _function(integers, _marked)  # the reverse
count_bits = _function(types.int64, lambda builder, bits: builder.ctpop(bits))
lowest_bit = _function(types.int64, lambda builder, bits: builder.cttz(bits, cgutils.false_bit))
keep_rolled = _function(types.void, _empty_assembly)  # unrolling a short loop only slows it and its compiling


def _define(function: Any, on_integers: str, on_reals: str = "") -> None:
    """Give an operator its LLVM instructions, or its comparison."""

    def result(left: Any, right: Any) -> Any:
        known = left == right and left in (integers, reals) and (on_reals if left.real else on_integers)
        return left if known else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        instruction = on_reals if signature.return_type.real else on_integers
        if instruction.isidentifier():
            return getattr(builder, instruction)(*values)
        return builder.sext(builder.icmp_signed(instruction, *values), INTEGERS)

    type_callable(function)(lambda context: result)
    lower_builtin(function, VectorType, VectorType)(lower)


_define(operator.add, "add", "fadd")
_define(operator.sub, "sub", "fsub")
_define(operator.mul, "mul", "fmul")
_define(operator.truediv, "", "fdiv")
_define(operator.and_, "and_")
_define(operator.or_, "or_")
_define(operator.rshift, "lshr")
_define(operator.eq, "==")
_define(operator.ne, "!=")
_define(operator.lt, "<")
