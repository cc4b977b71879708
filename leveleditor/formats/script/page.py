"""Takes the scripts out of a web page."""

import re
from html.parser import HTMLParser

_SCRIPT_TYPE = re.compile(r"|module|.*(script|json).*", re.IGNORECASE)


class Page(HTMLParser):
    """`code` is the inline scripts, each on the lines that it has in the page. `linked` names the others."""

    def __init__(self, text: str) -> None:
        super().__init__(convert_charrefs=False)
        self.linked: list[str] = []
        self._pieces: list[str] = []
        self._line = 1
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
        if self._in_script:
            self._pieces.append("\r;")  # ends a comment and a statement, without counting as a line
        self._in_script = False

    def handle_data(self, data: str) -> None:
        if self._in_script:
            line = self.getpos()[0]
            self._pieces += ["\n" * (line - self._line), data]
            self._line = line + data.count("\n")
