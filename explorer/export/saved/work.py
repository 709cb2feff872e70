"""Write and read a file of saved work."""

import hashlib
import io
import json
from dataclasses import dataclass, replace
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd

from explorer.analysis.prepared import Fit, PreparedTable
from explorer.cart.features import Sample
from explorer.cart.tree import Tree
from explorer.data import limits
from explorer.data.column_format import ColumnFormat, Formats
from explorer.data.encodings import ENCODINGS
from explorer.data.formats.archive import is_zip, opened_zip
from explorer.data.hold_out import row_hashes
from explorer.export.misreading import telltales
from explorer.export.saved import tree_data
from explorer.export.saved.tree_data import require

VERSION = 1
INDEX = "tree_explorer.json"
TRAIN, TEST, VALIDATION = "l", "t", "p"  # learned from, tested on, pruned on
_ROLES = ("table", "test_rows", "new_rows")
Link = dict[str, list[str]]


class Attachment(NamedTuple):
    name: str
    data: bytes
    code_page: str


@dataclass(frozen=True, eq=False)
class SavedWork:
    page: str
    link: Link  # every choice
    pinned: Link | None
    tree: Tree
    target: str
    formats: Formats  # of the tree's features and the target
    telltales: np.ndarray  # a few made-up rows, from which exported code takes its guards
    digest: str  # of the rows, in any order
    roles: str  # a letter for each row, in the order of `row_order`
    files: dict[str, Attachment]  # "table", "test_rows" and "new_rows", as far as they were saved


def of_fit(
    fit: Fit,
    formats: Formats,
    page: str,
    link: Link,
    pinned: Link | None,
    files: dict[str, Attachment],
) -> SavedWork:
    prepared, names = fit.prepared, [feature.name for feature in fit.tree.features]
    digest, order = row_order(prepared.sample)
    roles = np.full(len(order), TRAIN)
    roles[prepared.test], roles[prepared.validation] = TEST, VALIDATION
    return SavedWork(
        page,
        link,
        pinned,
        fit.tree,
        prepared.target,
        {name: formats[name] for name in (*names, prepared.recipe.column)},
        np.transpose([telltales(column) for column in prepared.sample.X.T]),
        "" if prepared.is_given else digest,  # the tree learned from other rows
        "" if prepared.is_given else "".join(roles[order]),
        files,
    )


def without_tables(work: SavedWork) -> SavedWork:
    """Nor any cell of a feature that the tree never asks about."""
    features, formats = list(work.tree.features), dict(work.formats)
    for at in set(range(len(features))) - set(work.tree.features_used()):
        features[at] = unused = replace(features[at], categories=())
        formats[unused.name] = ColumnFormat(unused.kind)
    tree = replace(work.tree, features=tuple(features))
    return replace(work, tree=tree, formats=formats, files={})


def row_order(sample: Sample) -> tuple[str, np.ndarray]:
    """A digest of the rows, and an order of them, that the table's own order does not change."""
    hashes = row_hashes(pd.DataFrame(sample.X, copy=False).assign(y=sample.y * 1.0))
    order = np.argsort(hashes, kind="stable")
    return hashlib.sha256(hashes[order].tobytes()).hexdigest(), order


def same_rows(work: SavedWork, prepared: PreparedTable) -> dict[str, np.ndarray] | None:
    """If these are the rows that were saved, in any order: the positions of each role."""
    digest, order = row_order(prepared.sample)
    if digest != work.digest or len(work.roles) != len(order):
        return None
    roles = np.array(list(work.roles))
    named = {"train": TRAIN, "test": TEST, "validation": VALIDATION}
    return {name: np.sort(order[roles == letter]) for name, letter in named.items()}


def to_bytes(work: SavedWork) -> bytes:
    index = {
        "version": VERSION,
        **{name: getattr(work, name) for name in ("page", "link", "pinned", "target")},
        "tree": tree_data.tree_as_data(work.tree),
        "formats": {name: tree_data.format_as_data(each) for name, each in work.formats.items()},
        "telltales": work.telltales.tolist(),
        "rows": {"digest": work.digest, "roles": work.roles},
        "files": {
            role: {"name": file.name, "code_page": file.code_page}
            for role, file in work.files.items()
        },
    }
    with ZipFile(saved := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(INDEX, json.dumps(index, allow_nan=False))
        for role, file in work.files.items():
            archive.writestr(role, file.data)
    return saved.getvalue()


def unpacked_bytes(data: bytes) -> tuple[int, int] | None:
    """Of the index and of the files. None if this is no saved work."""
    try:
        with opened_zip(data if is_zip(data) else b"") as archive:
            members = archive.infolist()
    except ValueError:
        return None
    index = sum(member.file_size for member in members if member.filename == INDEX)
    return (index, sum(member.file_size for member in members) - index) if index else None


def check_sizes(index: int, files: int) -> None:
    limits.check_bytes(max(index, files), "Unpacked, the saved work")


def from_bytes(data: bytes) -> SavedWork:
    """ValueError says what is wrong with the file."""
    with opened_zip(data) as archive:
        if not (sizes := unpacked_bytes(data)):
            raise ValueError("This is not saved work from Tree Explorer.")
        check_sizes(*sizes)
        wanted = [each for each in archive.infolist() if each.filename in (INDEX, *_ROLES)]
        # No more than its stated size is unpacked of each.
        members = {each.filename: archive.open(each).read(each.file_size) for each in wanted}
    try:
        index = json.loads(members[INDEX])
        if (version := int(index["version"])) <= VERSION:
            return _from_index(index, members)
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError):
        raise ValueError("The saved work is damaged.") from None
    raise ValueError(
        f"It was saved by a newer Tree Explorer (format {version}; this one reads up to "
        f"{VERSION}). Update the app to open it."
    )


def _from_index(index: dict[str, Any], members: dict[str, bytes]) -> SavedWork:
    tree = tree_data.tree_from_data(index["tree"])
    formats = {name: tree_data.format_from_data(each) for name, each in index["formats"].items()}
    require(all(formats[feature.name].kind == feature.kind for feature in tree.features))
    return SavedWork(
        str(index["page"]),
        _link(index["link"]),
        index["pinned"] and _link(index["pinned"]),
        tree,
        str(index["target"]),
        formats,
        np.array(index["telltales"], float).reshape(-1, len(tree.features)),
        str(index["rows"]["digest"]),
        str(index["rows"]["roles"]),
        {
            role: Attachment(str(file["name"]), members[role], _code_page(file["code_page"]))
            for role, file in index["files"].items()
        },
    )


def _link(data: dict[str, list]) -> Link:
    return {name: [str(text) for text in texts] for name, texts in data.items() if texts}


def _code_page(name: str) -> str:
    require(name in ENCODINGS)
    return name
