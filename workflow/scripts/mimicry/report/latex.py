"""Fill in a LaTeX template of `wording/templates/`."""

import re
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from mimicry.text.markup import latex
from mimicry.wording import TEMPLATES, counted


def _breakable(name: str) -> str:
    """Escape a name for LaTeX, and mark the places where a line may break inside its long words."""
    return " ".join(
        r"\allowbreak{}".join(map(latex, re.findall(r".{0,8}?(?:[-_/]|$)|.{7}", word)[:-1]))
        for word in name.split()
    )


def _minus_signs(text: str) -> str:
    """Give a LaTeX text with the hyphen of each negative number set as a minus sign."""
    return re.sub(r"(?<![\w-])-(?=\d)", "$-$", text)


def typeset(file: str, /, **facts: Any) -> str:
    """Give the LaTeX source that the template `file` makes of `facts`."""
    templates = Environment(
        loader=FileSystemLoader(TEMPLATES),
        undefined=StrictUndefined,
        trim_blocks=True,
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
    )
    templates.filters |= {
        "latex": latex,
        "breakable": _breakable,
        "minus_signs": _minus_signs,
        "counted": counted,
    }
    return templates.get_template(file).render(facts)
