"""Find cached replies, including those stored under another budget or by an earlier release."""

from collections.abc import Iterator
from dataclasses import replace

from mimicry.core.replies import Reply
from mimicry.inference.batches import Batch, Prompt
from mimicry.inference.cache.store import Cache, prompt_key


def _serves(reply: Reply, kept_under: int, budget: int) -> bool:
    """Return whether a reply cached under one token budget is valid under another.

    With greedy or seeded decoding, a reply that ended is the same under any budget that it fits.
    """
    if kept_under == budget:
        return True
    fits = kept_under < budget or (reply.reply_tokens or kept_under) < budget
    return fits and reply.stop != "length"


def cached_replies(
    cache: Cache, batch: Batch, served: bool, this_budget_only: bool = False
) -> list[Reply | None]:
    """Return the cached reply to each of the batch's prompts, or None where there is none.

    Each is cut by today's stop rule, and one that has its log-probability measures is preferred.
    Replies cached under other budgets count too, unless `this_budget_only` is set.
    """
    budget = batch.max_new_tokens
    folders = {budget: cache.replies(batch).read()}

    def candidates(prompt: Prompt) -> Iterator[Reply]:
        measured, bare = (prompt._replace(likelihoods=each) for each in (True, False))
        own = cache.key(batch, measured)
        for key in dict.fromkeys((own, prompt_key(bare), prompt_key(measured))):
            for kept_under, replies in folders.items():
                if reply := replies.get(key):
                    # Drop log-probabilities that were cached with another separator between
                    # prompt and reply.
                    if key != own:
                        reply = replace(reply, reference_logprob=None, option_logprobs=())
                    reply = reply.within(kept_under) if served else reply
                    reply = batch.stop_rule.applied(reply, prompt.asked)
                    if _serves(reply, kept_under, budget):
                        yield reply

    found = [next(candidates(prompt), None) for prompt in batch.prompts]
    if all(found) or this_budget_only:
        return found
    folders |= {n: cache.replies(batch, n).read() for n in cache.budgets(batch) if n != budget}
    return [next(candidates(prompt), None) for prompt in batch.prompts]
