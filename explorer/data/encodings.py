"""The text encodings on offer, and the one that Excel writes in each language."""

WESTERN = "cp1252"

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (1252)",
    "cp1250": "Central European (1250)",
    "cp1251": "Cyrillic (1251)",
    "cp1253": "Greek (1253)",
    "cp1254": "Turkish (1254)",
    "cp1255": "Hebrew (1255)",
    "cp1256": "Arabic (1256)",
    "cp1257": "Baltic (1257)",
    "cp1258": "Vietnamese (1258)",
    "cp874": "Thai (874)",
    "mac_roman": "Mac Roman",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Chinese (GB18030)",
    "cp950": "Chinese (Big5)",
    "cp949": "Korean (949)",
}

_LANGUAGES = {
    "cp1250": "bs cs hr hu pl ro sk sl sq sr-latn",
    "cp1251": "be bg kk ky mk mn ru sr uk",
    "cp1253": "el",
    "cp1254": "az tr",
    "cp1255": "he",
    "cp1256": "ar fa ur",
    "cp1257": "et lt lv",
    "cp1258": "vi",
    "cp874": "th",
    "cp932": "ja",
    "gb18030": "zh",
    "cp950": "zh-hant zh-hk zh-mo zh-tw",
    "cp949": "ko",
}
_CODE_PAGES = {tag: page for page, tags in _LANGUAGES.items() for tag in tags.split()}


def code_page_for(language: str | None) -> str:
    """The code page of a browser's language tag, such as "pl" or "zh-TW"."""
    parts = (language or "").lower().split("-")
    return _CODE_PAGES.get("-".join(parts[:2])) or _CODE_PAGES.get(parts[0], WESTERN)
