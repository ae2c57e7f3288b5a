"""Changing a piece of a transcript while its other marks stay on their symbols."""

from dataclasses import replace

from autoopt.transcript import Doubt, Span, Transcript


def replace_span(transcript: Transcript, span: Span, latex: str) -> Transcript:
    """The transcript with `latex` in place of `span`, and without the doubts that this settles."""
    growth = len(latex) - (span.end - span.start)

    def moved(old: Span) -> Span:
        if old.start >= span.end:
            return Span(old.start + growth, old.end + growth)
        if old.end <= span.start:
            return old
        return Span(min(old.start, span.start), max(old.end, span.end) + growth)

    def is_settled(old: Span) -> bool:
        inside = span.start <= old.start and old.end <= span.end
        return inside and (old == span or old.start < old.end)

    def kept(doubt: Doubt) -> Doubt:
        """An alternative to text that has since changed would undo the change."""
        is_touched = doubt.span.start < span.end and span.start < doubt.span.end
        alternatives = () if is_touched else doubt.alternatives
        return replace(doubt, span=moved(doubt.span), alternatives=alternatives)

    return replace(
        transcript,
        latex=transcript.latex[: span.start] + latex + transcript.latex[span.end :],
        doubts=tuple(kept(doubt) for doubt in transcript.doubts if not is_settled(doubt.span)),
        origins=tuple(replace(origin, span=moved(origin.span)) for origin in transcript.origins),
    )
