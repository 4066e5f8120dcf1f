"""Named constants for inner loops. In Python 3.11, looking up an Enum's member costs five plain lookups."""

from typing import TYPE_CHECKING

__all__ = ["Choice"]

if TYPE_CHECKING:
    from enum import Enum as Choice
else:

    class Choice:
        """Like Enum, but only that each attribute in capitals becomes an instance with that `name`."""

        def __init_subclass__(cls) -> None:
            for name in filter(str.isupper, list(vars(cls))):
                member = cls()
                member.name = name
                setattr(cls, name, member)

        def __repr__(self) -> str:
            return f"{type(self).__name__}.{self.name}"

        def __reduce__(self) -> tuple[object, ...]:
            return getattr, (type(self), self.name)
