"""What is on a page of a PDF: words with their places and fonts, and the shapes between them."""

from dataclasses import dataclass, field

_STRIPS = 64


@dataclass(frozen=True, slots=True)
class Box:
    """A place on the page, in points from its top left."""

    left: float
    top: float
    right: float
    bottom: float

    def overlaps(self, other: "Box") -> bool:
        """Tells whether one is above the other, at least in part."""
        return self.left < other.right and other.left < self.right


@dataclass(slots=True)
class Word:
    """Letters of one size with no space between them. `before` is " " for a typed space, and a tab for a gap."""

    text: str
    before: str
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool
    is_code: bool


@dataclass
class Page:
    """The words are in the order in which they were written, which is nearly always that of reading."""

    width: float
    height: float
    words: list[Word] = field(default_factory=list)
    has_a_picture: bool = False
    _shapes_by_strip: dict[int, list[Box]] = field(default_factory=dict)

    def add_shape(self, box: Box) -> None:
        """Keeps a line or a bullet as it is, and the edges of a larger shape, such as a cell's frame or shading."""
        left, top, right, bottom = box.left, box.top, box.right, box.bottom
        sides = [Box(x, top, x, bottom) for x in (left, right)] + [Box(left, y, right, y) for y in (top, bottom)]
        for shape in [box] if min(right - left, bottom - top) < 8 else sides:
            for strip in self._strips(shape.top, shape.bottom):
                self._shapes_by_strip.setdefault(strip, []).append(shape)

    def shapes(self, top: float, bottom: float) -> list[Box]:
        """Returns the shapes that reach between these heights."""
        near = (one for strip in self._strips(top, bottom) for one in self._shapes_by_strip.get(strip, ()))
        return [one for one in near if one.top <= bottom and top <= one.bottom] if self._shapes_by_strip else []

    def _strips(self, top: float, bottom: float) -> range:
        first, last = (int(_STRIPS * min(max(height / self.height, 0), 1)) for height in (top, bottom))
        return range(first, last + 1)
