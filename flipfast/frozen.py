"""Immutable values. Importing `dataclasses` would take longer than solving five million boards."""

from __future__ import annotations


class Frozen:
    """A value whose fields are its `__slots__`: compared, hashed, printed and pickled by them."""

    __slots__: tuple[str, ...] = ()

    def __init__(self, *values: object) -> None:
        self.__setstate__(values)

    def __getstate__(self) -> tuple[object, ...]:
        return tuple([getattr(self, field) for field in self.__slots__])

    def __setstate__(self, values: tuple[object, ...]) -> None:
        # A field added later is None in a pickle made before it.
        for at, field in enumerate(self.__slots__):
            object.__setattr__(self, field, values[at] if at < len(values) else None)

    def __setattr__(self, field: str, value: object) -> None:
        raise AttributeError(f"a {type(self).__name__} cannot be changed")

    def __delattr__(self, field: str) -> None:
        self.__setattr__(field, None)

    def __eq__(self, other: object) -> bool:
        return self.__getstate__() == other.__getstate__() if type(other) is type(self) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.__getstate__())

    def __repr__(self) -> str:
        fields = ", ".join(f"{field}={getattr(self, field)!r}" for field in self.__slots__)
        return f"{type(self).__name__}({fields})"
