"""Our output, pasted into a two-column paper as it is."""

import re
import shutil
import subprocess

import pandas as pd
import pytest

from mimicry.analysis.claims.published import published_table
from mimicry.analysis.display import Display
from mimicry.prompts.conditions import CONDITIONS
from mimicry.report.table2 import lay_out
from mimicry.report.table2_latex import as_latex
from support.workflow import finished, our_command

pytestmark = pytest.mark.latex

# The page of the ACL's style, which is narrower than most.
PAPER = r"""\documentclass[11pt,twocolumn,a4paper]{article}
\usepackage[margin=2.5cm,columnsep=0.6cm]{geometry}
\usepackage{booktabs,tabularx,graphicx}
\extrafloats{100}\maxdeadcycles=1000 %% It has over fifty floats in a row, and no text.
\begin{document}
%s
\end{document}
"""


def compile_cleanly(folder, files, ending=""):
    assert shutil.which("pdflatex"), "Install texlive-latex-recommended."
    body = "".join(f"\\input{{{path.relative_to(folder)}}}\n" for path in files)
    (folder / "paper.tex").write_text(PAPER % (body + ending))
    latex = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper"]
    for command in (latex, *[["bibtex", "paper"], latex] * bool(ending), latex):
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        assert done.returncode == 0, done.stdout[-2000:]
    assert not re.findall(r".*(?:Overfull|too large|undefined|multiply).*", done.stdout)


def test_the_reference_study_and_the_papers_numbers_fit(tmp_path):
    finished(our_command(tmp_path, "reference"))
    ours, papers = tmp_path / "results/reference", tmp_path / "results/published"
    files = sorted(ours.glob("**/*.tex"), key=lambda path: len(path.parts))
    figures = {path.with_suffix(".tex") for path in ours.glob("figures/**/*.pdf")}
    others = {ours / name for name in ("methods.tex", "tables/profile.tex", "tables/table2.tex")}
    assert len(figures) == 31 and set(files) == figures | others
    compile_cleanly(ours, files, r"\bibliographystyle{plain}\bibliography{references}")
    compile_cleanly(papers, sorted(papers.glob("**/*.tex")))


def test_the_widest_table_fits(tmp_path):
    """Seven models with every condition, the longest entries, and names that cannot be broken."""
    prompt_sets = published_table()[["task", "kind", "model", "shots"]].drop_duplicates()
    rows = prompt_sets[prompt_sets.shots > 0].merge(
        pd.Series([*CONDITIONS], name="condition"), "cross"
    )
    rows = rows.assign(shots=rows.shots.where(rows.condition != "none", 0)).drop_duplicates()
    numbers = dict.fromkeys(("accuracy", "low", "high", "unanswered", "truncated", "n"), 100)
    rows = rows.assign(**numbers, chance=25, best_shallow=25, note="50% of $x_ & {more}")
    display = Display({rows.model.iloc[0]: "Averyveryverylongmodelname_v2.1-Instruct#3"})
    (tmp_path / "table.tex").write_text(as_latex(lay_out(rows, display), display, "widest"))
    compile_cleanly(tmp_path, [tmp_path / "table.tex"])
