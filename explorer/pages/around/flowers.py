"""The tour's first picture: a flower of each species, to the scale of its row in the table."""

from functools import cache

from explorer.data.catalogue import CATALOGUE
from explorer.draw.palette import class_colour

ROWS = (0, 50, 100)  # the first of each species
CENTIMETRE = 14  # in the drawing's units


@cache
def flowers() -> str:
    table = CATALOGUE["iris"].load()
    figures = [_flower(class_colour(k), *table.iloc[row].tolist()) for k, row in enumerate(ROWS)]
    return f'<div class="flowers">{"".join(figures)}</div>'


def _flower(
    colour: str,
    sepal_length: float,
    sepal_width: float,
    petal_length: float,
    petal_width: float,
    species: str,
) -> str:
    """Seen from above. Three sepals lie behind three petals, and the upright petal is measured."""
    sepals = _three(sepal_length, sepal_width, 60, f'fill="{colour}" fill-opacity=".22"')
    petals = _three(petal_length, petal_width, 0, f'fill="{colour}"')
    tip, side = -petal_length * CENTIMETRE, petal_width * CENTIMETRE / 2
    rulers = f"M{side + 5:.1f} 0h6m-3 0V{tip:.1f}m-3 0h6"
    rulers += f"M{-side:.1f} {tip - 5:.1f}v-6m0 3H{side:.1f}m0 -3v6"
    labels = (
        f'<text x="{side + 14:.1f}" y="{tip * 0.75 + 4:.1f}">{petal_length:g} cm</text>'
        f'<text y="{tip - 15:.1f}" text-anchor="middle">{petal_width:g} cm</text>'
    )
    picture = (
        f'<svg viewBox="-100 -116 200 220" role="img" aria-label="An iris {species}">'
        f'{sepals}{petals}<path d="{rulers}" fill="none" stroke="currentColor"/>{labels}</svg>'
    )
    sizes = f"petal length <b>{petal_length:g}</b><br>petal width <b>{petal_width:g}</b>"
    return f"<figure>{picture}<figcaption><h3>{species}</h3>{sizes}</figcaption></figure>"


def _three(length: float, width: float, turn: int, paint: str) -> str:
    tip, bulge = -length * CENTIMETRE, width * CENTIMETRE * 2 / 3  # the curves reach 3/4 of this
    outline = (
        f"M0 0C{bulge:.1f} {tip * 0.5:.1f} {bulge:.1f} {tip:.1f} 0 {tip:.1f}"
        f"C{-bulge:.1f} {tip:.1f} {-bulge:.1f} {tip * 0.5:.1f} 0 0"
    )
    return "".join(
        f'<path d="{outline}" transform="rotate({turn + 120 * i})" {paint}/>' for i in range(3)
    )
