"""Results that the kernels write as C structs."""

from typing import Any

from ._arrays import Call, Result


class Records:
    """Each property of a subclass is a view of one member, which is made only when it is asked for."""

    __slots__ = ("_library", "_words")

    def __init__(self, call: Call, words: Any) -> None:
        self._library, self._words = type(call), words

    def _field(self, dtype: str, index: int | slice) -> Result:
        return self._library.field(self._words, dtype, index)

    def __repr__(self) -> str:
        names = [name for name, it in vars(type(self)).items() if isinstance(it, property)]
        members = ", ".join(f"{name}={getattr(self, name)!r}" for name in names)
        return f"{type(self).__name__}({members})"
