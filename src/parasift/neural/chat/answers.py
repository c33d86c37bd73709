"""A question for a chat model, and what its reply comes to."""

import math
import re
from typing import Any, NamedTuple

# The log-odds of a bare "yes", and the most that the probabilities of a reply's tokens count for.
_PLAIN, _MOST = 5.0, 7.0
# Some chat templates open the thought themselves, so that a reply has only its end.
END_OF_THOUGHT = "</think>"
# "No doubt it does" and "yes/no" are no answers.
_ANSWER = re.compile(r"""[\s*"'`]*(?:answer:[\s*]*)?(yes|no)[*"'`]*(?:[.,!:;\n]|\s*\Z|\s+[-–—(])""")


class Question(NamedTuple):
    instructions: str
    data: str


class Answer(NamedTuple):
    log_odds: float = 0.0
    """Of "yes"."""
    failure: str | None = None
    """In a few words, why there is no answer."""


def _text(choice: dict[str, Any]) -> str:
    """A server may leave the content out, or give it as a list of parts."""
    content = choice["message"].get("content") or ""
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part["type"] == "text")
    return str(content).strip()


def shows_thinking(choice: dict[str, Any]) -> bool:
    """A server that keeps the thoughts apart gives no text until they are over."""
    text = _text(choice)
    return not text or text.startswith("<think>") or END_OF_THOUGHT in text


def read_answer(choice: dict[str, Any]) -> Answer:
    """The word decides. Where the server gives the odds of its first token, they say how surely."""
    if not (word := _ANSWER.match(_text(choice).rpartition(END_OF_THOUGHT)[2].lower())):
        return Answer(failure="its reply was neither yes nor no")
    chances = {"yes": 0.0, "no": 0.0}
    first, *_ = (choice.get("logprobs") or {}).get("content") or [{}]
    if first.get("token", "").strip().lower() == word[1]:
        for each in first.get("top_logprobs") or ():
            if (token := each["token"].strip().lower()) in chances and each["logprob"] is not None:
                chances[token] += math.exp(each["logprob"])
    said = chances.pop(word[1])
    [other] = chances.values()
    sureness = math.log(said / max(other, said / math.exp(_MOST))) if said > 0 else _PLAIN
    return Answer(math.copysign(max(sureness, 0.01), 1 if word[1] == "yes" else -1))
