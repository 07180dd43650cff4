"""Keep the generated tables of a page current, and leave its prose alone."""

import re
from collections.abc import Mapping

_REGION = re.compile(r"(<!-- (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def filled(page: str, parts: Mapping[str, str]) -> str:
    """Rewrite what stands between each `<!-- name -->` and the next `<!-- end -->`."""
    return _REGION.sub(lambda found: f"{found[1]}\n{parts[found[2]]}\n{found[3]}", page)
