"""Results as HTML that needs no script and no outside asset."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path

import jinja2

from kcoref.result import Pronoun, Resolution
from kcoref.views.display import label, one_line, reasons, runs, weightiest


def page(results: Sequence[Resolution]) -> str:
    """A whole page. Focusing a pronoun, by click or keyboard, opens its reasons."""
    return _templates().get_template("page.html").render(results=results)


def is_our_page(path: Path) -> bool:
    return path.is_file() and b'<meta name="generator" content="kcoref">' in path.read_bytes()[:500]


def fragment(result: Resolution) -> str:
    """A piece for a notebook or another page. It has no ids, and styles only itself."""
    return _templates().get_template("fragment.html").render(result=result)


def score_table(pronoun: Pronoun) -> str:
    """A piece for a page that has the style sheet."""
    return _templates().get_template("scores.html").render(pronoun=pronoun)


def page_file(name: str) -> str:
    """One of the review page's files. Only its style sheet is a template."""
    if name.endswith(".css"):
        return _templates().get_template(name).render()
    return (files("kcoref.views") / "templates" / name).read_text("utf-8")


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("kcoref.views"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        label=label,
        one_line=one_line,
        reasons=reasons,
        weightiest=weightiest,
        runs=runs,
        signed=_signed,
        shade=_shade,
    )
    return environment


def _signed(score: float) -> str:
    return f"{score:+.2f}".replace("-", "−")


def _shade(weight: float) -> int:
    """An attention weight as one of the style sheet's eleven shades."""
    return round(10 * min(weight, 1)) if weight > 0 else 0
