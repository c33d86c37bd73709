"""A transcript in WebVTT or SubRip, read as what was said."""

import re
from itertools import pairwise

from parasift.text.mapped import Piece
from parasift.text.span import Span
from parasift.text.structure.blocks import Block
from parasift.text.structure.inline import one_line

# A cue's name or number, its times and settings, and its words, up to an empty line.
_CUE = re.compile(
    r"^(?:[\w/-]{1,80}+\r?\n)?(?P<start>(?:\d\d?:){1,2}\d\d?)[.,]\d{1,3} --> \d[^\n]*+\n"
    r"(?P<words>(?:(?!\d++\r?\n[\d:.,]++ -->|[\d:.,]++ -->)[^\S\n]*+\S[^\n]*+\n?)*+)",
    re.M,
)
_SPEAKER = re.compile(r"<v(?:\.\w+)*\s([^<>\n]{1,60})>|([A-Z][\w .'-]{0,40}):\s|- ")
_NEW_VOICE = re.compile(r"<v[\s.]|^- |^[A-Z][\w .'-]{0,40}:\s", re.M)
_TAG = re.compile(r"</?(?:[vcibu]|font)\b[^<>\n]{0,80}>|<[\d:.]{5,12}>")
_HEADER = re.compile(r"\A\s*WEBVTT\b")
# Captions that a machine made may have no full stop at all.
_LONGEST_TURN = 400


def subtitle_blocks(text: str, span: Span) -> list[Block] | None:
    """None if the text has no two cues. Cues join until a sentence ends or the speaker changes."""
    if text.count(" --> ", *span) < 2:
        return None
    written = re.sub(r"\r(?!\n)", "\n", span.of(text))
    blocks: list[Block] = []
    turn, speaker = None, None
    at = header.end() if (header := _HEADER.match(written)) else 0
    for cue in _CUE.finditer(written):
        if between := one_line(text, Span(at, cue.start()).shifted(span.start)):
            blocks.append(Block("text", between))
            turn = None
        at = cue.end()
        time = Span(*cue.span("start")).shifted(span.start)
        voices = (each.start() for each in _NEW_VOICE.finditer(written, *cue.span("words")))
        for line in pairwise(sorted({*cue.span("words"), *voices})):
            start, end = Span(*line).shifted(span.start)
            voice = _SPEAKER.match(text, start, end)
            name = voice and Span(*voice.span(voice.lastindex or 0)).of(text).strip("- ")
            words = _untagged(text, Span(voice.end() if voice else start, end))
            if words and turn and name in (None, speaker or None) and _runs_on(turn):
                turn.pieces += [Piece.inserted(" ", start), *words]
            elif words:
                label = [Piece.inserted("[", time.start), Piece.of(text, time)]
                label.append(Piece.inserted(f"] {name}: " if name else "] ", time.end))
                turn, speaker = Block("text", [*label, *words]), name
                blocks.append(turn)
    if turn is None:
        return None
    rest = one_line(text, Span(span.start + at, span.end))
    return [*blocks, Block("text", rest)] if rest else blocks


def _runs_on(turn: Block) -> bool:
    return len(said := turn.text) < _LONGEST_TURN and not said.endswith((".", "?", "!", "。"))


def _untagged(text: str, span: Span) -> list[Piece]:
    pieces: list[Piece] = []
    at = span.start
    for start, end in (*(tag.span() for tag in _TAG.finditer(text, *span)), (span.end, span.end)):
        if words := one_line(text, Span(at, start)):
            is_apart = pieces and any(map(str.isspace, text[pieces[-1].origin.end : at + 1]))
            pieces += [Piece.inserted(" " if is_apart else "", at), *words]
        at = end
    return [piece for piece in pieces if piece.text]
