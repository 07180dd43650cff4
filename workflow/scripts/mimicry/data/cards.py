"""Write a data card: the page that says where data came from, and what became of its rows."""

from mimicry.core.records import Card
from mimicry.text.markup import markdown, markdown_table


def _baselines(card: Card) -> str:
    """Return a sentence and a Markdown table that give a data card's shallow baselines: the
    accuracy of picking the option with the most, or the least, of a surface feature such as length.
    Returns an empty string if the card has none.
    """
    if not card.baselines:
        return ""
    header = ("Measure of an option", "Pick the most", "Pick the least")
    rows = [(name, f"{most:.1%}", f"{least:.1%}") for name, (most, least) in card.baselines.items()]
    return (
        "\nThe accuracy on the test items of picking an option by one measure, with no reasoning:"
        f"\n\n{markdown_table([header, *rows])}"
    )


def card_markdown(card: Card) -> str:
    """Return a data card as a Markdown page, with the data's origin, licence, checksums, counts of
    kept and dropped rows, notes and baselines.
    """
    facts = {"Origin": card.origin, "Licence": card.licence, "Credit": card.credit}
    facts |= {f"sha256 of {name}": checksum for name, checksum in card.checksums.items()}
    facts |= {f"Kept, {role}": f"{count:,}" for role, count in card.kept.items()}
    facts |= {f"Dropped, {reason}": f"{count:,}" for reason, count in card.dropped.items()}
    notes = "".join(f"\n{markdown(note)}\n" for note in card.notes)
    table = markdown_table([("", ""), *facts.items()])
    return f"# {markdown(card.title)}\n\n{table}{notes}{_baselines(card)}"
