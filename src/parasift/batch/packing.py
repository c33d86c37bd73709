"""Pairs and verdicts as lines of JSON: how they pass between processes, and wait on disk."""

import json
from collections.abc import Iterable
from functools import partial

from parasift.judge.verdict import Evidence, Verdict
from parasift.text.pair import Pair
from parasift.text.span import Span

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_span = partial(tuple.__new__, Span)  # as `Span._make`, in a third of the time


def pack_pairs(pairs: Iterable[Pair]) -> bytes:
    return _encode([(pair.source, pair.candidate, pair.work_seconds) for pair in pairs]).encode()


def unpack_pairs(packed: bytes) -> list[Pair]:
    return [Pair(one, other, work_seconds=seconds) for one, other, seconds in json.loads(packed)]


def pack_verdicts(verdicts: Iterable[Verdict]) -> bytes:
    """Without the signature, which a whole run shares. Journals store this, so it can't change."""
    fields = [
        (
            verdict.decision,
            verdict.score,
            verdict.meaning,
            verdict.rewording,
            [(e.reason, e.message, e.source_spans, e.candidate_spans) for e in verdict.evidence],
        )
        for verdict in verdicts
    ]
    return _encode(fields).encode()


def unpack_verdicts(packed: bytes, signature: str) -> list[Verdict]:
    verdicts = []
    for decision, score, meaning, rewording, items in json.loads(packed):
        reasons = [item[0] for item in items]
        evidence = [
            Evidence(reason, message, [*map(_span, source)], [*map(_span, candidate)])
            for reason, message, source, candidate in items
        ]
        verdicts.append(Verdict(decision, score, meaning, rewording, reasons, evidence, signature))
    return verdicts
