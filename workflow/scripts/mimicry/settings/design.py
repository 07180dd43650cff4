"""Which designs can give a verdict. docs/statistics.md has the simulation behind the numbers."""

ENOUGH_DRAWS, DEFAULT_DRAWS, MOST_DRAWS = 20, 40, 10_000
MANY_ITEMS = 16


def design_fault(draws: int, items: float) -> str:
    """Return a phrase that says why a study of this size could give false verdicts, or else "".

    `items` is the number of test items in each draw. A design is faulty if it has one draw, or
    under 20 draws of over 16 items each.
    """
    if draws == 1:
        return "one draw of demonstrations cannot show how much of a result is that draw's luck"
    if draws < ENOUGH_DRAWS and items > MANY_ITEMS:
        return (
            f"{draws} draws of over {MANY_ITEMS} items each can miss the rare draw that fails "
            "badly, and yet look precise"
        )
    return ""


DESIGN_REMEDY = f"Run at least {ENOUGH_DRAWS} draws, such as `draws: {DEFAULT_DRAWS}`."
FEW_TOKENS = 12  # A reply of no more than this holds no reasoning.
MANY_TRUNCATED = 0.1  # Over this share of cut-off replies, a budget is too small.
