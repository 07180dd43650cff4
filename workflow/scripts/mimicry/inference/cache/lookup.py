"""Find cached replies, including those stored under another budget or by an earlier release."""

from collections.abc import Iterator
from dataclasses import replace

from mimicry.core.replies import Reply
from mimicry.inference.batches import Batch, Prompt
from mimicry.inference.cache.store import Cache, prompt_key


def _serves(reply: Reply, kept_under: int, budget: int) -> bool:
    """Return whether a reply that was cached under the token budget
    `kept_under` is valid under `budget`.

    It always is if the two are equal. Otherwise it must not be truncated, and must come from a
    smaller budget or be known to have fewer tokens than `budget`. With greedy or seeded decoding, a
    reply that ended is the same under any budget that it fits.
    """
    if kept_under == budget:
        return True
    fits = kept_under < budget or (reply.reply_tokens or kept_under) < budget
    return fits and reply.stop != "length"


def cached_replies(
    cache: Cache, batch: Batch, served: bool, this_budget_only: bool, skips_empty: bool
) -> list[Reply | None]:
    """Return a list with the cached `Reply` to each of the batch's
    prompts, or None where there is none.

    Each is cut by the batch's stop rule, and one that has its log-probabilities is preferred.
    Unless `this_budget_only` is set, an untruncated reply from another token budget counts too if
    it fits this one. `served` says that the model is remote, and then a reply that used its whole
    budget counts as truncated even if the server reported a normal end. With `skips_empty`, an
    empty reply is passed over.
    """

    def read(budget: int) -> dict[str, Reply]:
        return cache.replies(batch, budget).read(lambda reply: not (skips_empty and reply.is_empty))

    budget = batch.max_new_tokens
    folders = {budget: read(budget)}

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
    folders |= {n: read(n) for n in cache.budgets(batch) if n != budget}
    return [next(candidates(prompt), None) for prompt in batch.prompts]
