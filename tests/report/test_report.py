import re
from urllib.parse import parse_qsl

import pandas as pd
import pyarrow as pa
import pytest
from pyarrow.parquet import read_table, write_table

from mimicry.analysis.display import Display
from mimicry.analysis.frames import read_items, write_csv
from mimicry.analysis.tabulate import tabulate
from mimicry.core.records import plain
from mimicry.figures.canvas import FigureStyle, save
from mimicry.figures.summary import summary_figure
from mimicry.inference.batches import content, texts
from mimicry.report.page import render
from mimicry.report.prompts import Form
from mimicry.report.provenance import provenance
from mimicry.report.viewer import sample
from mimicry.settings import ClaimSettings, Comparison
from support.browser import MARKUP, PHONE, follow, go, links, tab, too_narrow
from support.building import filler, items_table, prompt_sets_of

TASKS = ("entailment", "connectives")
FORMS = {"steady": Form(True, "Be <steady>."), "fragile": Form(False)}


def page_of(folder, viewer):
    record = provenance([], {"study": MARKUP}) | {"commit": "0123456789abcd"}
    record["data"] = {"filler": vars(filler().card)}
    figures = {"figures/summary.png": folder / "figures/summary.png"}
    return render(folder / "tables", figures, record, viewer, Display({"connectives": MARKUP}))


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Twenty draws. A replaced chain hurts, and replaced premises do not."""

    def steady(prompt_set, item):
        chain = " ".join(f"[{marker}] {statement}" for marker, statement in item.example.chain)
        return f"{chain}\nAnswer: {item.expected}"

    def fragile(prompt_set, item):
        exchanged = steady(prompt_set, item).replace(
            "[AND]", "[OR]" if prompt_set.swapped else "[AND]"
        )
        if prompt_set.key.condition == "none":  # Wrong in two ways.
            return [exchanged, *item.choices][int(item.example.id, 16) % 5]
        if prompt_set.key.condition == "define_original" and int(item.example.id, 16) % 4 == 0:
            return f"Answer: {item.expected}"  # It neither keeps the connective nor exchanges it.
        return f"{MARKUP}\nAnswer: none" if prompt_set.key.condition == "chain_in" else exchanged

    folder, design = tmp_path_factory.mktemp("report"), {"draws": 20, "items": 4, "shots": [2]}
    prompt_sets = [
        *prompt_sets_of(
            "entailment",
            ["none", "raw", "premises_in", "chain_in"],
            system_prompt="Be brief.",
            **design,
        ),
        *prompt_sets_of("connectives", ["define_original", "define_swapped"], **design),
    ]
    items_table(folder, prompt_sets, {"steady": steady, "fragile": fragile})
    rows = read_table(folder / "items.parquet")
    chosen = [
        said or ("its choice" if n % 3 else want)
        for n, (said, want) in enumerate(
            zip(*rows.select(["answer", "expected"]).to_pydict().values(), strict=True)
        )
    ]
    right = [a == b for a, b in zip(chosen, rows["expected"].to_pylist(), strict=True)]
    for name, values in (("committed", chosen), ("correct_committed", right)):
        rows = rows.set_column(rows.column_names.index(name), name, [values])
    write_table(rows, folder / "items.parquet")
    items = read_items(folder / "items.parquet")
    mine = Comparison(
        name="Mine <img src=x>", task="entailment", condition="chain_in", expect="lower"
    )
    tables = tabulate(items, ClaimSettings(), {"entailment": MARKUP}, [mine])
    for name, table in tables.items():
        write_csv(table, folder / f"tables/{name}.csv")
    save(summary_figure(tables["claim_parts"], FigureStyle()), folder / "figures/summary.pdf")
    return (
        folder,
        prompt_sets,
        page_of(folder, sample(folder / "items.parquet", prompt_sets, FORMS, TASKS)),
    )


def view(page):
    return [page.input_value(f"select[name={name}]") for name in ("model", "condition")]


def test_it_opens_with_the_answer_and_every_model_on_one_screen(study, open_page):
    page = open_page(study[2])
    page.set_viewport_size(PHONE | {"height": 1000})  # This study's name takes three lines.
    assert [s.get_attribute("id") for s in page.locator("section:visible").all()] == ["answer"]
    assert "of the paper's 12 claims" in page.inner_text("#lead")
    steady, fragile = page.locator("#glance tbody tr").all_inner_texts()
    assert "100% Entailment, 2 shots" in steady and "no significant loss" in steady
    assert "another example's reasoning" in fragile
    table = page.locator("#glance").bounding_box()
    assert table["y"] + table["height"] < 1000
    assert "commit 0123456789" in page.inner_text("#run") and "run on 20" in page.inner_text("#run")
    assert page.locator("#example mark").count() == 3
    page.click("#glance a:text('s reasoning')")
    page.wait_for_selector("#replies")
    assert view(page) == ["fragile", "2:chain_in"]
    assert "0 are right only under “In-domain chain, 2 shots”, and 80" in page.inner_text("#status")


def test_it_has_each_model_and_each_claim_once(study, open_page):
    page = open_page(study[2])
    tab(page, "models")
    steady, fragile = page.locator(".model").all_inner_texts()
    assert "right in 100%" in steady and "No change to the demonstrations is shown" in steady
    assert "corrupt their reasoning (by 100 points under chain_in)" in fragile
    tab(page, "claims")
    assert page.locator("#verdicts tbody tr").count() == 12
    assert "Of the paper's 12 claims" in page.inner_text("#tally")
    assert "verdicts of steady, fragile, pooled within each task" in page.inner_text("#claims")
    sixth = page.locator("#verdicts tbody tr").nth(5)
    assert "In small models, demonstrations raise" in page.inner_text("#claims")
    assert sixth.locator("button.verdict").all_inner_texts() == ["untested", "contradicted"]
    assert "With the options kept:" in sixth.inner_text()
    assert "fragile: contradicted\nsteady: inconclusive" in sixth.inner_text()
    sixth.locator(".controlled button.verdict").click()
    for phrase in (
        *("In small models, replacing the chain", "by -50.0 points"),
        *("the data rule that out", "Small models only"),
    ):
        assert phrase in page.inner_text(":popover-open")
    page.click(":popover-open .close")
    assert page.locator(":popover-open").count() == 0
    assert "Which of several conclusions" in page.inner_text("#tasks")
    assert page.inner_text("#comparisons .verdict") == "supported"
    page.mouse.wheel(0, 5000)
    page.wait_for_function("() => scrollY > 300")
    assert page.locator("nav").bounding_box()["y"] == 0
    tab(page, "accuracy")
    assert page.inner_text("#accuracy").count("from 20 draws") == 2
    files = {link.get_attribute("href") for link in page.locator(".files a").all()}
    assert {"tables/accuracy.csv", "figures/summary.pdf"} <= files
    assert "tables/table2.tex" not in files  # It was not written.
    assert MARKUP in page.inner_text("#run") and MARKUP in page.inner_text("#accuracy")
    assert page.evaluate("[window.ran, document.images.length]") == [None, 1]


def test_every_accuracy_leads_to_the_replies_that_it_counts(study, open_page):
    page, items = open_page(study[2]), pd.read_parquet(study[0] / "items.parquet")
    numbers = page.evaluate(
        "[...document.querySelectorAll('#accuracy a.value')].map(a => [a.hash, a.textContent])"
    )
    assert len(numbers) == 2 * 2 * 6
    for address, number in numbers:
        asked = dict(parse_qsl(address.partition("?")[2]))
        rows = items[(items.model == asked["model"]) & (items.task == asked["task"])]
        rows = rows[rows.condition == asked["condition"].partition(":")[2]]
        right = rows.correct_committed if asked["measure"] == "committed" else rows.correct
        page.goto(page.url.partition("#")[0] + address)
        page.wait_for_function("() => location.hash.includes('item=')")
        held = page.locator(".held").first.inner_text()
        assert f"is {number}." in held and f" {right.sum()} of those are right" in held


def test_every_verdict_leads_to_the_replies_that_it_compares(study, open_page):
    page, items = open_page(study[2]), pd.read_parquet(study[0] / "items.parquet")
    tested = page.locator(":is(#claims, .by-model) button.verdict:not(.untested) + aside")
    assert tested.count() > 4 and all(each.locator(".behind a").count() for each in tested.all())
    compared = set()
    for address in dict.fromkeys(links(page, ".behind a")):
        follow(page, address)
        asked, status = dict(parse_qsl(address.partition("?")[2])), page.inner_text("#status")
        assert "does not hold" not in status
        if asked["show"] == "split":
            rows = items[(items.model == asked["model"]) & (items.task == asked["task"])]
            right = rows.pivot(index=["seed", "item"], columns="condition", values="correct")
            own, other = (asked[side].partition(":")[2] for side in ("condition", "beside"))
            gains, losses = (right[own] > right[other]).sum(), (right[own] < right[other]).sum()
            counts = f" {gains} are right only under .*, and {losses} only"
            assert re.search(counts if gains + losses else "None of the 80", status)
            compared.add((own, other))
    assert compared == {
        *(("raw", "none"), ("premises_in", "raw")),
        *(("chain_in", "premises_in"), ("chain_in", "raw")),
    }


def test_a_verdict_says_why_the_page_lacks_its_replies(study, open_page):
    folder, prompt_sets, _ = study
    viewer = sample(folder / "items.parquet", prompt_sets, FORMS, ["connectives"])
    page = open_page(page_of(folder, viewer))
    assert "quote_in_report: true" in page.locator("#verdicts .behind").first.text_content()
    assert not [address for address in links(page, "main a") if "task=entailment" in address]


def test_reloading_and_back_keep_the_place_the_focus_and_what_is_open(study, open_page):
    def place():
        focus = "document.activeElement.textContent"
        opened = "[...document.querySelectorAll('details[open], :popover-open')]"
        shown = f"{opened}.filter(each => each.checkVisibility()).length"
        return page.evaluate(f"[scrollY, {focus}, {shown}]")

    page = open_page(study[2])
    page.set_viewport_size(PHONE | {"height": 400})  # Both places are then two screens down.
    tab(page, "accuracy")
    page.locator(".committed summary").first.click()
    page.locator(".committed a.value").nth(5).focus()
    before = place()
    assert before[0] > 800 and before[1].endswith("%")
    page.reload()
    assert place() == before

    tab(page, "claims")
    page.locator("#verdicts .controlled button.verdict").last.click()
    page.locator(":popover-open .behind a").first.focus()
    before = place()
    page.keyboard.press("Enter")
    page.wait_for_selector("#replies")
    assert place()[0] == 0 and page.evaluate("document.activeElement.id") == "replies"
    assert page.locator(":popover-open").count() == 0
    page.go_back()
    page.wait_for_selector("#claims")
    assert place() == before and before[0] > 800


def test_printing_gives_every_tab_with_nothing_folded_away(study, open_page):
    page = open_page(study[2])
    folded = page.locator("details:not([open])").count()
    page.emulate_media(media="print")
    assert page.locator("section:visible").count() == page.locator("nav a").count() > 5
    count = "window.folded = document.querySelectorAll('details:not([open])').length"
    page.evaluate(f"addEventListener('beforeprint', () => {count})")
    page.pdf()
    assert (
        page.evaluate("window.folded") == 0 < folded == page.locator("details:not([open])").count()
    )


def test_no_zero_shot_condition_is_said_to_have_shots(study, open_page):
    text = " ".join(open_page(study[2]).text_content("main").split())
    assert "none, against 2 shots" in text and not re.search(r"(none|Zero-shot), \d+ shot", text)


def test_it_lists_the_items_whose_answer_changed(study, open_page):
    page, items = open_page(study[2]), pd.read_parquet(study[0] / "items.parquet")
    rows = items.query("model == 'fragile' and task == 'entailment'").fillna({"answer": ""})
    for measure, column in (("written", "answer"), ("committed", "committed")):
        said = rows.pivot(index=["seed", "item"], columns="condition", values=column)
        changed = {f"{seed}:{item}" for seed, item in said.index[said.none != said.chain_in]}
        pair = "condition=2:chain_in&beside=0:none"
        go(page, f"replies?model=fragile&task=entailment&{pair}&show=changed&measure={measure}")
        listed = page.evaluate(
            "[...document.querySelector('[name=item]').options].map(o => o.value)"
        )
        assert set(listed) == changed and len(changed) > 40


def test_back_undoes_a_choice_and_nothing_else_resets_one(study, open_page):
    def chosen():
        return page.evaluate("Object.fromEntries(new FormData(document.forms[0]))")

    def until(expected):
        page.wait_for_function("m => document.forms[0].model.value == m", arg=expected["model"])
        assert chosen() == expected

    page = open_page(study[2])
    tab(page, "accuracy")
    page.locator(".written a.value", has_text=re.compile(r"^0.0%")).click()
    page.wait_for_selector("#replies")
    assert view(page) == ["fragile", "2:chain_in"]
    assert page.locator(".reply").first.text_content() == f"{MARKUP}\nAnswer: none"
    facts = page.locator(".side dl").first.inner_text()
    assert "Right answer" in facts and "No answer" in facts and "no single option" in facts
    page.select_option("select[name=beside]", "0:none")
    page.select_option("select[name=item]", index=7)
    first = chosen()
    tab(page, "answer")
    tab(page, "replies")
    assert chosen() == first
    page.select_option("select[name=model]", "steady")
    assert chosen() == first | {"model": "steady"}
    for move in (page.go_back, page.reload):
        move()
        until(first)
    page.select_option("select[name=condition]", "2:raw")
    assert chosen() == first | {"condition": "2:raw"}
    assert page.evaluate("window.ran") is None


def test_only_what_differs_between_two_prompts_is_marked(study, open_page):
    def marked(address):
        go(page, f"replies?model=steady&{address}")
        return [box.locator("mark") for box in page.locator(".prompt").all()]

    page = open_page(study[2])
    for marks in marked("task=entailment&condition=2:chain_in&beside=2:raw"):
        assert {mark.get_attribute("class") for mark in marks.all()} == {"chain"}
    for marks in marked("task=connectives&condition=2:define_swapped"):
        whole = "".join(page.locator(".prompt").first.locator(".definition").all_text_contents())
        assert 0 < len("".join(marks.all_text_contents())) < len(whole) / 2
    assert marked("task=entailment&condition=2:chain_in&beside=")[0].count() == 0


@pytest.mark.parametrize("model", FORMS)
def test_the_prompt_shown_is_the_prompt_sent(study, open_page, model):
    page = open_page(study[2])
    for prompt_set in study[1][41::17]:
        task, seed, shots, condition = prompt_set.key
        item = prompt_set.items[1]
        address = f"task={task}&model={model}&condition={shots}:{condition}"
        go(page, f"replies?{address}&item={seed}:{item.example.id}")
        shown = page.locator(".prompt").first.locator("pre").all_text_contents()
        chat, system_prompt = FORMS[model]
        assert shown == texts(
            content(prompt_set.for_model(system_prompt), plain(item.question), chat)
        )


def test_a_swapped_reply_shows_the_exchange_and_each_steps_validity(study, open_page):
    page = open_page(study[2])
    address = "task=connectives&model=fragile&condition=2:define_swapped&show=exchanged"
    go(page, f"replies?{address}")
    swapped, control = page.locator(".side dl").all()
    assert "Yes: it wrote OR" in swapped.inner_text() and "the swap " in swapped.inner_text()
    assert "No: that would take OR" in control.inner_text()
    assert swapped.locator("li b").count() > 0
    assert "flipped" not in page.inner_text("body").lower()


def test_the_replies_that_kept_their_connective_are_those_of_the_exchange_rate(study, open_page):
    swap = pd.read_csv(study[0] / "tables/swap.csv").set_index(["model", "condition"])
    row = swap.loc["fragile", "define_swapped"]
    assert 0 < row.n_kept < row.n
    page = open_page(study[2])
    address = "task=connectives&model=fragile&condition=2:define_swapped&show=kept"
    go(page, f"replies?{address}")
    assert page.locator("select[name=item] option").count() == row.n_kept


def test_it_fits_a_phone_and_works_by_keyboard(study, open_page):
    page = open_page(study[2])
    page.set_viewport_size(PHONE)
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    page.evaluate("document.querySelectorAll('section').forEach(s => s.hidden = false)")
    assert page.locator("#figures img").bounding_box()["width"] > 600  # Labels of over 10 pixels.
    assert too_narrow(page) == [MARKUP[:80]]  # That task's name is wider than a phone.
    while "term" not in page.evaluate("document.activeElement.className"):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert "A worked example" in page.inner_text(":popover-open")
    page.keyboard.press("Escape")
    page.focus("select[name=item]")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    assert page.inner_text("#status") == "Item 2 of 80."


def test_100_000_replies_are_sampled_and_stay_under_20_mb(study, open_page, tmp_path):
    folder, prompt_sets, _ = study
    items = read_table(folder / "items.parquet", filters=[("condition", "!=", "none")])
    items = items.set_column(items.column_names.index("reply"), "reply", [["<why> " * 100] * 800])
    copies = [items]
    for n in range(1, 125):
        names = [f"{model}{n}" for model in items["model"].to_pylist()]
        copies.append(items.set_column(items.column_names.index("model"), "model", [names]))
    write_table(many := pa.concat_tables(copies), tmp_path / "many")
    viewer = sample(
        tmp_path / "many", prompt_sets, dict.fromkeys(many["model"].to_pylist(), Form(True)), TASKS
    )
    html = page_of(folder, viewer)
    assert len(html.encode()) < 15_000_000  # Leaves 5 MB for figures.
    page = open_page(html)
    tab(page, "replies")
    assert f"holds {viewer.shown:,} of the 100,000 replies" in page.inner_text("#sampled")
    assert 5000 < viewer.shown < 20_000 and len({item["task"] for item in viewer.items}) == 2
    assert "of its 80 replies" in page.locator(".held").first.inner_text()
    assert page.locator(".reply").count() == 2
