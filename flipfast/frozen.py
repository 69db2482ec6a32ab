"""A base class for immutable values. Importing `dataclasses` would take as long as solving five million boards."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any, ClassVar, Self


class Frozen:
    """An immutable value. Its `__slots__` are its fields, by which it is compared, hashed, printed and pickled."""

    __slots__: tuple[str, ...] = ()
    # The fields that older pickles lack, with their default values. A `repr` leaves the defaults out.
    _added: ClassVar[dict[str, object]] = {}
    _setters: ClassVar[list[Callable[[Any, Any], None]]]
    _get_fields: "ClassVar[attrgetter[tuple[object, ...]]]"

    def __init_subclass__(cls) -> None:
        # These two take half the time of looking each field up by its name, which shows in a call on one board.
        cls._setters = [getattr(cls, field).__set__ for field in cls.__slots__]
        cls._get_fields = attrgetter(*cls.__slots__)

    @classmethod
    def _unchecked(cls, *values: object) -> Self:
        """Make a value from its fields, without checking them."""
        value = object.__new__(cls)
        value.__setstate__(values)
        return value

    def __getstate__(self) -> tuple[object, ...]:
        return self._get_fields(self)

    def __setstate__(self, values: tuple[object, ...]) -> None:
        if len(values) < len(self._setters):
            values += tuple([self._added.get(field) for field in self.__slots__[len(values) :]])
        for at, assign in enumerate(self._setters):
            assign(self, values[at])

    def __setattr__(self, field: str, value: object) -> None:
        raise AttributeError(f"a {type(self).__name__} cannot be changed")

    def __delattr__(self, field: str) -> None:
        self.__setattr__(field, None)

    def __eq__(self, other: object) -> bool:
        return self.__getstate__() == other.__getstate__() if type(other) is type(self) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.__getstate__())

    def __repr__(self) -> str:
        values = zip(self.__slots__, self.__getstate__(), strict=True)
        shown = [f"{field}={value!r}" for field, value in values if self._added.get(field, ...) is not value]
        return f"{type(self).__name__}({', '.join(shown)})"
