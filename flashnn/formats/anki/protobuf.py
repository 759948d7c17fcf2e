"""The little of Protocol Buffers that Anki's packages need: a message's fields by number."""

from typing import Any

lazy from google.protobuf.empty_pb2 import Empty
lazy from google.protobuf.message import DecodeError
lazy from google.protobuf.unknown_fields import UnknownFieldSet


def fields(message: bytes) -> list[tuple[int, Any]]:
    """A float comes as the integer with the same bits. Raises ValueError if it is damaged."""
    try:
        found: Any = UnknownFieldSet(Empty.FromString(message))
    except DecodeError as error:
        raise ValueError(error) from None
    return [(field.field_number, field.data) for field in found]


def text_field(message: bytes, number: int) -> str:
    value = dict(fields(message)).get(number)
    return value.decode(errors="replace") if isinstance(value, bytes) else ""


def message(*values: int | bytes) -> bytes:
    """With the values as its fields 1, 2, 3 and so on."""
    return b"".join(field(number, value) for number, value in enumerate(values, 1))


def field(number: int, value: int | bytes) -> bytes:
    if isinstance(value, int):
        return _encoded(number << 3) + _encoded(value)
    return _encoded(number << 3 | 2) + _encoded(len(value)) + value


def _encoded(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + _encoded(value >> 7)
