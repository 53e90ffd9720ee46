"""Random values of any wire type, derived from the type itself so that no new message is left out."""

import msgspec.inspect as inspect
from hypothesis import strategies as st

SCALARS = (
    st.none() | st.booleans() | st.integers(-(2**63), 2**63 - 1) | st.floats(allow_nan=False, allow_infinity=False)
)
ANYTHING = st.recursive(
    SCALARS | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=8), inner, max_size=3),
    max_leaves=5,
)


def values_of(kind):
    return _values(inspect.type_info(kind), ())


def _values(info, within):
    match info:
        case inspect.StructType() if info.cls in within:
            return st.nothing()
        case inspect.StructType():
            return st.builds(info.cls, **{each.name: _values(each.type, (*within, info.cls)) for each in info.fields})
        case inspect.UnionType():
            return st.one_of([_values(each, within) for each in info.types])
        case inspect.VarTupleType():
            items = _values(info.item_type, within)
            return (
                st.just(()) if items.is_empty else st.lists(items, min_size=info.min_length or 0, max_size=2).map(tuple)
            )
        case inspect.DictType():
            return st.dictionaries(_values(info.key_type, within), _values(info.value_type, within), max_size=2)
    return _plain_values(info)


def _plain_values(info):
    match info:
        case inspect.StrType():
            any_text = st.text(min_size=info.min_length or 0, max_size=info.max_length or 20)
            return st.from_regex(info.pattern) if info.pattern else any_text
        case inspect.IntType():
            return st.integers(-(2**53) if info.ge is None else info.ge, info.le or (info.lt or 2**53) - 1)
        case inspect.FloatType():
            return st.floats(info.ge, info.le, allow_nan=False, allow_infinity=False)
        case inspect.LiteralType():
            return st.sampled_from(info.values)
    return {inspect.BoolType: st.booleans(), inspect.NoneType: st.none(), inspect.AnyType: ANYTHING}[type(info)]
