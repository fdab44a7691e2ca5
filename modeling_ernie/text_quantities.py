"""Read a document's numbers with what its captions and headers say about them."""

from .text_layout import Layout
from .text_numbers import Number, find_numbers


def read_quantities(layout: Layout) -> list[Number]:
    """Return the numbers of a document in order."""
    return find_numbers(layout.plain)
