"""BibTeX for the data and models that a study used."""

import re
from typing import NamedTuple

import yaml

from mimicry.core.paths import RESOURCES
from mimicry.settings.values import HUB_ID
from mimicry.text.markup import latex


class Reference(NamedTuple):
    """A work to cite: its BibTeX key, its address and its BibTeX fields."""

    key: str
    url: str
    fields: dict[str, str]

    def bibtex(self) -> str:
        """Give the work's BibTeX entry."""
        lines = (f"  {name} = {{{value}}}," for name, value in self.fields.items())
        return "\n".join([f"@misc{{{self.key},", *lines, "}\n"])


def paper_on(name: str) -> Reference | None:
    """Give a `Reference` to the arXiv paper on a data source or a model's id, or None.

    It is the first work in references.yaml whose `cited_for` pattern matches within `name`.
    """
    for key, work in yaml.safe_load((RESOURCES / "references.yaml").read_bytes()).items():
        if re.search(work["cited_for"], name):
            fields = {"title": f"{{{work['title']}}}", "author": work["author"]}
            fields |= {"year": f"20{work['arxiv'][:2]}", "note": f"arXiv:{work['arxiv']}"}
            return Reference(key, f"https://arxiv.org/abs/{work['arxiv']}", fields)
    return None


def on_the_hub(name: str, folder: str = "") -> Reference | None:
    """Give a `Reference` to a model's or dataset's Hugging Face page.

    The result is None if `name` does not have the form "owner/name". The hub is not asked whether
    the page exists. `folder` goes before the name in the URL, and is "datasets/" for a dataset.
    """
    if not HUB_ID.fullmatch(name):
        return None
    owner, _, title = name.partition("/")
    fields = {"title": f"{{{latex(title)}}}", "author": f"{{{latex(owner)}}}"}
    fields["howpublished"] = "Hugging Face hub"
    return Reference(re.sub(r"\W+|_", "-", name), f"https://huggingface.co/{folder}{name}", fields)
