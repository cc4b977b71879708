"""Takes the scripts out of a web page."""

import re
from html.parser import HTMLParser
from itertools import accumulate

_SCRIPT_TYPE = re.compile(r"|module|.*(script|json).*", re.IGNORECASE)
# Ends a comment and a statement, without counting as a line.
_SCRIPT_END = "\r;"


class Page(HTMLParser):
    """`code` is the inline scripts, each at the bytes that it has in the page. `linked` names the others."""

    def __init__(self, text: str) -> None:
        super().__init__(convert_charrefs=False)
        self.linked: list[str] = []
        self._text = text
        self._line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        self._pieces: list[str] = []
        self._end = 0
        self._in_script = False
        # "<![" sections hold no scripts, and some Python versions raise on a broken one.
        self.feed(text.replace("<![", "<! ") + "</script>")
        self.code = "".join(self._pieces)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        self._in_script = tag == "script" and bool(_SCRIPT_TYPE.fullmatch(attributes.get("type") or ""))
        if self._in_script and (address := attributes.get("src")):
            self.linked.append(address)

    def handle_endtag(self, tag: str) -> None:
        self._in_script = False

    def handle_data(self, data: str) -> None:
        if self._in_script:
            line, column = self.getpos()
            start = self._line_starts[line - 1] + column
            gap = "\n".join(" " * len(part.encode()) for part in self._text[self._end : start].split("\n"))
            self._end = start + len(data)
            self._pieces += [gap.replace("  ", _SCRIPT_END, 1), self._text[start : self._end]]
