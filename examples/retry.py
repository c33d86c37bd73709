"""Generate, check, retry: the verdict's feedback goes into the next prompt.

python examples/retry.py                                  replays two drafts that we wrote
python examples/retry.py NAME http://localhost:8080/v1    asks that chat model (the llm extra)
"""

import os
import sys
from collections.abc import Callable

from parasift import Judge

Chat = list[dict[str, str]]

QUESTION = "How long do I have to return a lamp, and who pays the postage?"
PASSAGES = [
    "Items can be returned within 30 days of delivery.",
    "The shop pays the postage for every return.",
]
DRAFTS = [
    "You can return it within 60 days of delivery. The shop pays the postage.",
    "You can return it within 30 days of delivery. The shop pays the postage.",
]


def checked_answer(generate: Callable[[Chat], str], judge: Judge, tries: int = 3) -> str | None:
    """The first draft that the passages support, or None."""
    prompt = "\n".join(["Answer from these passages alone.", *PASSAGES, QUESTION])
    chat = [{"role": "user", "content": prompt}]
    for number in range(1, tries + 1):
        draft = generate(chat)
        verdict = judge.check(PASSAGES, draft, question=QUESTION)
        print(f"Draft {number}: {draft}\n  {verdict.decision}. {verdict.feedback}".rstrip())
        if verdict:
            return draft
        chat.append({"role": "assistant", "content": draft})
        chat.append({"role": "user", "content": f"{verdict.feedback} Answer again."})
    return None


def chat_model(name: str, url: str) -> Callable[[Chat], str]:
    from openai import OpenAI

    client = OpenAI(base_url=url, api_key=os.environ.get("OPENAI_API_KEY", "none"))

    def generate(chat: Chat) -> str:
        reply = client.chat.completions.create(model=name, messages=chat)
        return reply.choices[0].message.content or ""

    return generate


def replay(chat: Chat) -> str:
    return DRAFTS[min(len(chat) // 2, len(DRAFTS) - 1)]


if __name__ == "__main__":
    if len(sys.argv) not in (1, 3):
        sys.exit(__doc__)
    generate = chat_model(*sys.argv[1:]) if sys.argv[1:] else replay
    answer = checked_answer(generate, Judge.load(task="faithful"))
    print(f"Answer: {answer}" if answer else "No draft was supported.")
    sys.exit(0 if answer else 1)
