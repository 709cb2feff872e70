"""Parts, sorted by who draws them.

Each of Streamlit's elements costs the server time on every run. So neighbours that our own script
draws share one, a slot, and what fills all the slots travels as one piece of JSON: a frame.
"""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Any

import orjson

from explorer.pages.parts import Box, Drawn, Element, Field, Handler, Part, Parts, flat


@dataclass(frozen=True)
class Slot:
    key: str
    is_narrow: bool  # it holds only controls, which take the width that they need


Placed = Slot | Field | Element | Box


@dataclass(frozen=True, eq=False)
class Layout:
    sidebar: list[Placed]
    main: list[Placed]
    frame: bytes
    handlers: dict[str, Handler]  # of the parts in slots, by key
    sliders: list[str]

    @classmethod
    def of(cls, sidebar: Parts, main: Parts) -> "Layout":
        slots, drawn = dict[str, Any](), list[Drawn]()

        def plain(part: Part) -> dict[str, Any]:
            if isinstance(part, Box):
                parts = list(map(plain, part.parts))
                return {"kind": part.kind, "key": part.key, "parts": parts, **part.look}
            assert isinstance(part, Drawn)
            drawn.append(part)
            return {"kind": part.kind, "key": part.key, **part.data}

        def placed(box: Box, key: str) -> list[Any]:
            done: list[Any] = []
            for is_drawn, group in groupby(box.parts, _is_drawn):
                run = list(group)
                if is_drawn and box.kind != "columns":
                    name = f"{key}_{len(done)}"
                    kind: Any = "row" if box.kind == "row" else "stack"
                    slots[name] = plain(Box(kind, run, look=box.look if kind == "row" else {}))
                    done.append(Slot(name, kind == "row" and all(map(_is_control, run))))
                    continue
                for part in run:
                    if isinstance(part, Box):
                        part = replace(part, parts=placed(part, f"{key}_{part.key or len(done)}"))
                    done.append(part)
            return done

        areas = [
            placed(Box("stack", flat(parts)), key)
            for parts, key in ((sidebar, "side"), (main, "main"))
        ]
        options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS
        frame = orjson.dumps(slots, default=lambda array: array.tolist(), option=options)
        handlers = {part.key: part.on for part in drawn if part.on}
        sliders = [part.key for part in drawn if part.kind == "slider"]
        return cls(areas[0], areas[1], frame, handlers, sliders)

    @cached_property
    def digest(self) -> str:
        return hashlib.blake2b(self.frame, digest_size=8).hexdigest()


def _is_drawn(part: Part) -> bool:
    if isinstance(part, Box):
        return part.kind in ("stack", "row", "columns") and all(map(_is_drawn, part.parts))
    return isinstance(part, Drawn)


def _is_control(part: Part) -> bool:
    return isinstance(part, Drawn) and part.kind in ("button", "options", "switch")
