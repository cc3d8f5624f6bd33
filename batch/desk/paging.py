"""One page of a long table."""

from typing import NamedTuple
from urllib.parse import urlencode

from flask import request, url_for

A_PAGE = 100


class Paging(NamedTuple):
    """Which of the rows are shown. Pages count from 1."""

    count_of_rows: int
    number: int
    size: int = A_PAGE

    @classmethod
    def asked_for(cls, count_of_rows: int, size: int = A_PAGE) -> "Paging":
        """Returns the page that the address names, or the nearest that there is."""
        last = cls(count_of_rows, 1, size).last
        return cls(count_of_rows, min(max(request.args.get("page", 1, int), 1), last), size)

    @property
    def last(self) -> int:
        return max(-(-self.count_of_rows // self.size), 1)

    @property
    def rows(self) -> slice:
        return slice((self.number - 1) * self.size, min(self.number * self.size, self.count_of_rows))

    @property
    def offered(self) -> list[int]:
        """The pages to link to: the first, the last, and those near this one."""
        return sorted({1, self.last, *range(max(self.number - 3, 1), min(self.number + 3, self.last) + 1)})

    def address(self, number: int) -> str:
        """Returns the address of that page of the same table."""
        assert request.endpoint is not None
        return f"{url_for(request.endpoint)}?{urlencode(request.args.to_dict() | {'page': number})}"
