"""The articles of a Wikipedia dump, and the prose in their markup."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO
from xml.etree.ElementTree import ParseError

from kcoref.errors import InputError, KcorefError

try:
    import mwparserfromhell
    from mwparserfromhell.nodes import Heading, Tag, Wikilink
    from mwxml import Page
    from mwxml.element_iterator import ElementIterator
    from mwxml.errors import MalformedXML
except ImportError:
    raise KcorefError("a Wikipedia dump needs: pip install 'kcoref[wikipedia]'") from None

_NOT_PROSE = frozenset({"ref", "references", "table", "gallery", "math", "source", "pre", "code"})
_NOT_IN_THE_TEXT = re.compile(r"\s*(?:(?i:file|image|category)\s*|[a-z]{2,3}(?:-[a-z]+)*):")
_STYLES = re.compile(r"'{2,}|__[A-Z]+__")


def articles(file: TextIO, path: Path) -> Iterator[str]:
    """The markup of each article's last revision. Redirects and other namespaces are left out."""
    try:
        root = ElementIterator.from_file(file)
        if root.tag != "mediawiki":
            raise InputError("not a MediaWiki dump", path)
        # mwxml's Dump would refuse an export that has no <siteinfo>.
        for page in (Page.from_element(item) for item in root if item.tag == "page"):
            markup = None
            for revision in page:
                markup = revision.text
            del root.element[:]  # mwxml would keep an empty element for every page
            if markup and page.namespace == 0 and page.redirect is None:
                yield markup
    except InputError:
        raise
    except (ParseError, MalformedXML, ValueError, TypeError, AttributeError) as error:
        cause = str(error).partition("\n")[0][:100]
        raise InputError(f"not a whole MediaWiki dump ({cause})", path) from None


def prose(markup: str) -> str:
    """Paragraphs and list items, without templates, notes, tables, pictures or headings."""
    # Editors leave bold and italics unclosed, which would derail the parse of all around them.
    code = mwparserfromhell.parse(markup, skip_style_tags=True)
    code.nodes = list(filter(_is_prose, code.nodes))
    lines = _STYLES.sub("", code.strip_code()).splitlines()
    return "\n\n".join(filter(None, map(str.strip, lines)))


def _is_prose(node: Any) -> bool:
    if isinstance(node, Wikilink):
        return not _NOT_IN_THE_TEXT.match(str(node.title))
    if isinstance(node, Tag):
        if str(node.tag).lower() in _NOT_PROSE:
            return False
        node.contents.nodes = list(filter(_is_prose, node.contents.nodes))
    return not isinstance(node, Heading)
