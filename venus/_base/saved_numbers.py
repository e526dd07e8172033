"""The ranges that the numbers in a save are checked against."""

from typing import Annotated

from msgspec import Meta

Count = Annotated[int, Meta(ge=0, le=2**53)]
Finite = Annotated[float, Meta(ge=-1e300, le=1e300)]
Point = tuple[Finite, Finite]
