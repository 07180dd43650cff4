"""Count a served model's replies by model id, provider and finish reason."""

import logging
from collections import Counter
from collections.abc import Iterable

from mimicry.core.errors import excerpt
from mimicry.core.replies import Reply
from mimicry.inference.provenance import NOT_GIVEN
from mimicry.inference.served.checks import CHECKS

log = logging.getLogger(__name__)


class Tally:
    """Counts replies by the model id and provider that a server reported, and by how they ended."""

    def __init__(self) -> None:
        self.models: Counter[str] = Counter()
        self.servers: Counter[str] = Counter()
        self.unchecked: Counter[str] = Counter()
        self._unknown: Counter[str] = Counter()
        self._filtered = 0

    def see(self, reply: Reply, unchecked: Iterable[str]) -> None:
        """Count one reply under the model id and any provider that its server reported, and count
        whether a content filter withheld it or its finish reason is unknown. `unchecked` names the
        checks that could not run on it.
        """
        self.unchecked.update(unchecked)
        reason = reply.finish_reason or NOT_GIVEN
        self.models[reply.reported_model or NOT_GIVEN] += 1
        self.servers.update(filter(None, [reply.served_by]))
        self._filtered += reply.stop == "filtered"
        if reply.stop == "unknown":
            self._unknown[reason] += 1

    def warn(self, model: str) -> None:
        """Log warnings if any of the counted replies were withheld by a content filter, ended for
        an unknown reason, came from different providers, or went unchecked. `model` is the name to
        use in them.
        """
        of_all = f"of {model}'s {self.models.total()} replies"
        if self._filtered:
            log.warning(
                f"A content filter withheld {self._filtered} {of_all}. Their `stop` is "
                "`filtered`, and a verdict that they could explain is withheld."
            )
        if self.unchecked:
            checks = ", or ".join(CHECKS[name] for name in CHECKS if name in self.unchecked)
            log.warning(
                f"For {max(self.unchecked.values())} {of_all}, we could not check that the server "
                f"{checks}."
            )
        for reason, count in self._unknown.items():
            given = "no reason" if reason == NOT_GIVEN else f"the unknown reason {excerpt(reason)}"
            log.warning(
                f"The server gave {given} for ending {count} {of_all}. They may be "
                "unfinished. They are scored as they stand, and their `stop` is `unknown`."
            )
        if len(self.servers) > 1:
            log.warning(
                f"{model}'s replies come from {' and '.join(map(excerpt, self.servers))}, which "
                "may run it differently. provenance.json counts them. Ask for one provider in "
                "`extra_body`."
            )
