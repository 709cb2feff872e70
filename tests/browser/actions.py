"""What a user does in the browser."""

from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from benchmarks.serving import settle


def address(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def choose(page, label, option):
    page.get_by_role("combobox", name=label, exact=True).click()
    page.keyboard.press("Control+A")
    page.keyboard.type(option)
    page.get_by_role("option", name=option).first.click()


def enter(page, name, text, role="textbox"):
    field = page.get_by_role(role, name=name, exact=True)
    field.fill(text)
    field.press("Enter")


def upload_named(page, name, data):
    file = {"name": name, "mimeType": "text/csv", "buffer": data}
    page.locator("[data-testid=stSidebar] input[type=file]").set_input_files(file)


def open_export_menu(page):
    page.locator(".st-key-export").get_by_role("button", name="Export").click()


def exported(page, item):
    open_export_menu(page)
    with page.expect_download() as download:
        page.get_by_role("button", name=item, exact=True).click()
    page.keyboard.press("Escape")
    page.get_by_role("button", name=item, exact=True).wait_for(state="hidden")
    settle(page)
    return Path(download.value.path()).read_bytes()
