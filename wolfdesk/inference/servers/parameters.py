"""Finding out which of a request's optional parameters a server rejects."""

import re
from collections.abc import Mapping
from itertools import accumulate

from wolfdesk.inference.servers.api import ChatRequest, ServerError
from wolfdesk.inference.servers.failures import is_about_parameters

_SCHEMA_ERROR = re.compile("schema|grammar|response_format", re.IGNORECASE)


class ParameterFallback:
    """Chooses the optional parameters that one request omits. Save `without` only if the request succeeds."""

    def __init__(self, optional: Mapping[str, str], refused: frozenset[str], request: ChatRequest) -> None:
        sent = {"schema": bool(request.schema), "logprobs": request.logprobs}
        self._optional = {name: pattern for name, pattern in optional.items() if sent.get(name, True)}
        self._named = refused
        self._guess: frozenset[str] = frozenset()
        # If the server names no parameter, each is omitted alone, and then more and more together.
        alone = [frozenset([name]) for name in self._optional if name not in refused]
        together = list(accumulate(alone, lambda some, more: some | more))
        self._guesses = iter(alone + together[1:])

    @property
    def without(self) -> frozenset[str]:
        return self._named | self._guess

    def concede(self, error: ServerError) -> bool:
        """Omit a further parameter if the error calls for it. Returns whether to send the request again."""
        if (
            error.status == 500
            and "schema" in self._optional.keys() - self.without
            and _SCHEMA_ERROR.search(error.said)
        ):
            # llama.cpp answers HTTP 500 to a schema that it cannot compile.
            self._named |= {"schema"}
            return True
        if not is_about_parameters(error):
            return False
        # Only the first one named is omitted, since some servers go on to quote the whole request.
        positions = {
            name: found.start()
            for name, pattern in self._optional.items()
            if name not in self.without and (found := re.search(pattern, error.said, re.IGNORECASE))
        }
        if positions:
            self._named |= {min(positions, key=positions.__getitem__)}
            return True
        self._guess = next(self._guesses, frozenset())
        return bool(self._guess)
