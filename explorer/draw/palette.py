"""The colours of every picture. Fills are translucent, so they suit light and dark pages alike."""

import colorsys
from dataclasses import dataclass

import numpy as np

from explorer.cart.tree import Node

ACCENT = "#8b5cf6"  # only ever the selection
GREY = "#8a8f98"
MISTAKE = "#e5484d"

# After Okabe and Ito, then Tol: hues that stay apart under the common kinds of colour blindness.
_CLASSES = (
    *("#2b7fd4", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"),
    *("#c9bd1e", "#7d7d7d", "#a8326b", "#44c2b0", "#8a5a2b", "#5148b8"),
)
SCALE = ("#2b6fd4", "#3db5b0", "#e3c22b", "#d9590d")  # low to high


def class_colour(number: int) -> str:
    if number < len(_CLASSES):
        return _CLASSES[number]
    golden_turn = number * 0.618034 % 1
    return _hex(np.array(colorsys.hls_to_rgb(golden_turn, 0.4 + number % 3 / 10, 0.6)) * 255)


def translucent(colour: str, opacity: float) -> str:
    return f"{colour}{round(opacity * 255):02x}"


@dataclass(frozen=True)
class Palette:
    """Hue says the class or the size of a number; strength says how pure a node is."""

    span: tuple[float, float] | None  # the numbers at the two ends of the scale

    @classmethod
    def spanning(cls, numbers: np.ndarray | None) -> "Palette":
        """None gives the palette of classes."""
        if numbers is None:
            return cls(None)
        low, high = np.quantile(numbers, [0.02, 0.98]).tolist()
        return cls((low, high if high > low else low + abs(low) + 1))

    def hue(self, value: float) -> str:
        if self.span is None:
            return class_colour(int(value))
        low, high = self.span
        return _SHADES[round(min(max((value - low) / (high - low), 0), 1) * (len(_SHADES) - 1))]

    def fill(self, node: Node) -> str:
        if self.span is not None:
            return translucent(self.hue(node.value), 0.42)
        chance = 1 / len(node.stats)
        purity = max(node.rates[int(node.value)] - chance, 0) / (1 - chance or 1)
        return translucent(self.hue(node.value), 0.08 + 0.3 * round(purity * 8) / 8)


def _hex(rgb: np.ndarray) -> str:
    return "#" + bytes(rgb.round().astype(np.uint8)).hex()


def _shades(count: int) -> list[str]:
    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in SCALE])
    at = np.linspace(0, len(SCALE) - 1, count)
    channels = [np.interp(at, range(len(SCALE)), channel) for channel in stops.T]
    return [_hex(rgb) for rgb in np.transpose(channels)]


_SHADES = _shades(48)
