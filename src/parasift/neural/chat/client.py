"""Calls through the official OpenAI client, which also retries them and obeys `Retry-After`."""

import asyncio
import os
import time
from collections.abc import Iterator, Sequence
from typing import Any

from parasift.errors import InputError, MissingExtraError, ModelError
from parasift.neural.chat.answers import Answer, Question, read_answer, shows_thinking
from parasift.neural.chat.cache import AnswerCache, open_cache
from parasift.neural.chat.server import Server
from parasift.neural.chat.usage import Usage

try:
    import httpx2
    import openai
    from anyio.from_thread import start_blocking_portal
except ImportError as error:
    raise MissingExtraError("A chat model", "llm") from error

_RETRIES = 3
# Tried in turn, as some servers refuse `logprobs`, and models that reason need room to do so.
_SETTINGS: list[dict[str, Any]] = [
    {"temperature": 0, "max_tokens": 8, "logprobs": True, "top_logprobs": 5},
    {"temperature": 0, "max_tokens": 8},
    {},
]
# A server that has failed this many questions in a row is left alone for some seconds.
_FAILURES_IN_A_ROW, _REST_SECONDS = 16, 30


class ChatModel:
    def __init__(self, name: str, server: Server) -> None:
        self.name, self._server = name, server
        self._first_settings, self._may_think = 0, True
        self._failures_in_a_row, self._rests_until = 0, 0.0
        _key()

    def ask(self, questions: Sequence[Question]) -> list[Answer]:
        """An answer or a failure for each, in order. Only answers are cached."""
        server = self._server
        with server.meter.turn() as usage, open_cache(server.url, self.name) as cache:
            distinct = dict.fromkeys(questions)
            answers = {each: known for each in distinct if (known := cache.get(each))}
            usage.cached += len(answers)
            if new := [each for each in distinct if each not in answers]:
                # In a thread of its own, since the caller's may be running an event loop.
                with start_blocking_portal() as portal:
                    answers |= portal.call(self._ask_all, iter(new), usage, cache)
        return [answers[each] for each in questions]

    async def _ask_all(
        self, waiting: Iterator[Question], usage: Usage, cache: AnswerCache
    ) -> dict[Question, Answer]:
        answers: dict[Question, Answer] = {}

        async def work() -> None:
            for question in waiting:
                answers[question] = answer = await self._ask(client, question, usage)
                if answer.failure:
                    usage.failures[answer.failure] = usage.failures.get(answer.failure, 0) + 1
                else:
                    cache.put(question, answer)

        client = openai.AsyncOpenAI(
            base_url=self._server.url,
            api_key=_key(),
            timeout=self._server.timeout,
            max_retries=_RETRIES,
            http_client=_LimitedClient(self._server, usage),
        )
        try:
            async with client, asyncio.TaskGroup() as group:
                for _ in range(self._server.concurrency):
                    group.create_task(work())
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
        return answers

    async def _ask(self, client: openai.AsyncOpenAI, question: Question, usage: Usage) -> Answer:
        """No message quotes the server, whose errors may repeat the key."""
        if time.monotonic() < self._rests_until:
            return Answer(failure="its server kept failing, and was not asked")
        try:
            answer = await self._with_fitting_settings(client, question, usage)
        except _NoCallsLeftError:
            return Answer(failure=f"--llm-max-calls {self._server.max_calls} was reached")
        except (openai.AuthenticationError, openai.NotFoundError) as error:
            raise self._misnamed(error.status_code) from None
        except openai.APIStatusError as error:
            return self._counted(f"its server answered HTTP {error.status_code}")
        except openai.APITimeoutError:
            return self._counted(f"it took over {self._server.timeout:g} s")
        except (openai.APIConnectionError, httpx2.HTTPError):
            return self._counted("its server could not be reached")
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
            return self._counted("its reply could not be read")
        self._failures_in_a_row = 0
        return answer

    async def _with_fitting_settings(
        self, client: openai.AsyncOpenAI, question: Question, usage: Usage
    ) -> Answer:
        """A reply that is cut short may be the start of a thought, so it is given room to end."""
        at, roomy = self._first_settings, len(_SETTINGS) - 1
        while True:
            try:
                choice = await self._choice(client, question, _SETTINGS[at], usage)
                break
            except (openai.BadRequestError, openai.UnprocessableEntityError):
                if at == roomy:
                    raise
                at += 1
        answer = read_answer(choice)
        if answer.failure and choice.get("finish_reason") == "length" and at < roomy:
            if not (self._may_think or shows_thinking(choice)):
                return answer
            whole = await self._choice(client, question, _SETTINGS[roomy], usage)
            if not (shows_thinking(choice) or shows_thinking(whole)):
                self._may_think = False  # It only rambles, which is not worth paying for again.
                return answer
            at, answer = roomy, read_answer(whole)
        self._first_settings = max(at, self._first_settings)
        return answer

    async def _choice(
        self, client: openai.AsyncOpenAI, question: Question, settings: dict[str, Any], usage: Usage
    ) -> dict[str, Any]:
        messages: Any = [
            {"role": "system", "content": question.instructions},
            {"role": "user", "content": question.data},
        ]
        response = await client.chat.completions.with_raw_response.create(
            model=self.name, messages=messages, **settings
        )
        reply = response.http_response.json()
        tokens = reply.get("usage") or {}
        usage.input_tokens += int(tokens.get("prompt_tokens") or 0)
        usage.output_tokens += int(tokens.get("completion_tokens") or 0)
        choice: dict[str, Any] = reply["choices"][0]
        return choice

    def _counted(self, failure: str) -> Answer:
        self._failures_in_a_row += 1
        if self._failures_in_a_row >= _FAILURES_IN_A_ROW:
            self._rests_until = time.monotonic() + _REST_SECONDS
        return Answer(failure=failure)

    def _misnamed(self, status: int) -> ModelError:
        url = self._server.url
        if status == 401:
            return ModelError(f"{url} refused the key (HTTP 401).\nSet OPENAI_API_KEY to its key.")
        return ModelError(
            f"{url} has no model {self.name!r}, or no chat API (HTTP 404).\n"
            "Check the name after llm:, and the address, which most often ends in /v1."
        )


class _NoCallsLeftError(openai.OpenAIError):
    pass


class _LimitedClient(openai.DefaultAsyncHttpxClient):
    """Sees each call, retries too. It follows no redirect, which would send the texts elsewhere."""

    def __init__(self, server: Server, usage: Usage) -> None:
        super().__init__(follow_redirects=False, trust_env=not server.is_local)
        self._server, self._usage = server, usage

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        if self._server.max_calls is not None and self._usage.calls >= self._server.max_calls:
            raise _NoCallsLeftError
        self._usage.calls += 1
        try:  # The library's own limit is for each read, so a server that trickles would evade it.
            async with asyncio.timeout(self._server.timeout):
                response: httpx2.Response = await super().send(request, **options)
                await response.aread()
                return response
        except TimeoutError as error:
            raise httpx2.ReadTimeout("The call took too long.", request=request) from error


def _key() -> str:
    """The client insists on one, even for a server that wants none."""
    key = os.environ.get("OPENAI_API_KEY", "").strip() or "none"
    if not (key.isascii() and key.isprintable()):
        raise InputError("OPENAI_API_KEY holds a character that no key has.\nSet it again.")
    return key
