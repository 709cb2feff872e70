"""Reading's peak memory and its estimate (Linux): python -m benchmarks.reading_memory"""

import io
import re
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
import xlwt

from benchmarks.reading import mixed_table, numeric_table
from explorer.data.limits import MEGABYTE
from explorer.data.options import ReadOptions
from explorer.data.read import read_bytes, reading_bytes
from explorer.work import memory


def saved(write: Callable[..., object], **options: object) -> bytes:
    write(file := io.BytesIO(), **options)
    return file.getvalue()


def xls(cells: dict[tuple[int, int], float]) -> bytes:
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for (row, column), value in cells.items():
        sheet.write(row, column, value)
    return saved(book.save)


def files() -> Iterator[tuple[str, bytes]]:
    numbers, mixed = numeric_table(20_000), mixed_table(100_000)
    prices = (numbers * 1000).map("{:.2f} €".format)
    prose = pd.DataFrame({"text": [f"{n} é " + "word " * 200 for n in range(7000)], "y": 1})
    yield "CSV, numbers", saved(numbers.to_csv)
    yield "CSV, mixed", saved(mixed.to_csv)
    yield "CSV, prices", saved(prices.to_csv)
    yield "CSV, prose", saved(prose.to_csv)
    yield "ZIP, mixed", saved(mixed.to_csv, compression={"method": "zip", "archive_name": "a.csv"})
    yield "JSON, mixed", saved(mixed[:20_000].to_json, orient="records", date_format="iso")
    yield "Parquet, mixed", saved(mixed.to_parquet)
    yield "xlsx, mixed", saved(mixed[:40_000].to_excel, engine="xlsxwriter")
    yield "xls, numbers", xls(dict(np.ndenumerate(numbers[:8000].to_numpy())))
    yield "xls, sparse", xls({(0, 0): 1, (0, 1): 2, (1, 0): 3, (15_000, 255): 4})


def resident(field: str) -> int:
    return 1024 * int(re.findall(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[0])


def peak_of_reading(data: bytes) -> int:
    memory.limit_hoarding()  # as the server does
    read_bytes(b"x,y\n1 kg,31/01/2024")  # a server has read before
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = resident("VmRSS")
    read_bytes(data)
    return resident("VmHWM") - before


def main() -> None:
    print("| File | MB | Peak, MB | Estimate, MB |")
    print("|---|---|---|---|")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for name, data in files():
            peak = pool.submit(peak_of_reading, data).result() / MEGABYTE
            estimate = reading_bytes(data, ReadOptions()) / MEGABYTE
            print(f"| {name} | {len(data) / MEGABYTE:.2f} | {peak:.0f} | {estimate:.0f} |")


if __name__ == "__main__":
    main()
