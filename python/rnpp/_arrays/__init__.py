"""What differs between the array libraries. Each has a subclass of `Call`, in a module of its name.

A library is imported only when one of its arrays arrives, so the caller has already imported it.
"""

from .call import IMAGE, PACKED, UNORDERED, Array, Call, Result, begin, library_of

__all__ = ["IMAGE", "PACKED", "UNORDERED", "Array", "Call", "Result", "begin", "library_of"]
