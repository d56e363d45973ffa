"""The tables and sentences that open a report, in the terminal and on the page."""

from collections import Counter
from collections.abc import Iterator, Sequence

from prefixlint.model.finding import Impact
from prefixlint.reports.display import counted, locate
from prefixlint.reports.tables import Table, against, money, percent
from prefixlint.structure.atlas import Amount, Atlas, Gain, Move, Ranked, amount, gain_of, total
from prefixlint.structure.maps import RequestMap, Standing

_HOUR, _DAY = 3600, 86_400
_MONTH = 30 * _DAY
_NOTHING = "-"
LEFT_OUT = {
    Standing.SECOND_SIGHTING: "in another prompt",
    Standing.NO_TRAFFIC: "not in the traffic",
    Standing.TEST: "in test code",
}


def spelled(value: Amount) -> str:
    """In money as far as prices are known."""
    tokens = f"{value.unpriced:,.0f} tokens"
    if value.unpriced == value.tokens:
        return tokens if value.tokens else _NOTHING
    return f"{money(value.dollars)} + {tokens}" if value.unpriced else money(value.dollars)


def saving(gain: Gain, factor: float = 1) -> str:
    if not gain.saving.tokens:
        return "≥ 0" if gain.is_lower_bound else _NOTHING
    return f"{'≥ ' * gain.is_lower_bound}{spelled(gain.saving.scaled(factor))}"


def months(atlas: Atlas) -> float | None:
    """How many times the log fits into a month. A shorter one than an hour shows no rate."""
    survey = atlas.survey
    if survey is None or atlas.terms.calls or survey.undated or survey.seconds < _HOUR:
        return None
    return _MONTH / survey.seconds


def ranking(atlas: Atlas) -> Table:
    factor = months(atlas)
    headings = [">saving", *[">a month"] * bool(factor), ">share", "finding", "place", ""]
    return Table(headings, [_ranked_row(row, factor) for row in atlas.ranking])


def _ranked_row(row: Ranked, factor: float | None) -> list[str]:
    finding, gain = row.finding, row.gain
    figures = [saving(gain, each) for each in (1, factor) if each]
    figures.append(_share(gain))
    notes = [LEFT_OUT.get(row.standing), finding.impact is Impact.REFUSED and "refused"]
    if row.standing is Standing.NO_TRAFFIC:
        figures = [""] * len(figures)
    elif not gain.saving.tokens and gain.if_cached.tokens:
        notes.append(f"{spelled(gain.if_cached)} if the prefix reaches the minimum")
    if row.maps[1:]:
        notes.append(counted(len(row.maps), "prompt"))
    label, place = f"{finding.severity}[{finding.rule}]", locate(finding.span).short()
    return [*figures, label, place, ", ".join(note for note in notes if note)]


def _share(gain: Gain) -> str:
    if not gain.saving.tokens:
        return ""
    share = gain.saving.tokens / gain.today.tokens
    return percent(share) if share >= 0.01 else "<1%"


def verdict(atlas: Atlas) -> str | None:
    gain = gain_of(atlas.counted)
    if not gain.saving.tokens:
        return None
    least, factor = "at least " * gain.is_lower_bound, months(atlas)
    monthly = f", or {spelled(gain.saving.scaled(factor))} a month" if factor else ""
    is_mixed = 0 < gain.today.unpriced < gain.today.tokens
    whole = f"({_share(gain)} of the cost)" if is_mixed else f"of {spelled(gain.today)}"
    return f"Fixing all saves {least}{spelled(gain.saving)} {whole}{monthly}."


def basis(atlas: Atlas) -> Iterator[str]:
    """What the figures rest on."""
    survey, load = atlas.survey, atlas.assumed
    if survey is None:
        yield (
            f"Input costs over {counted(load.calls, 'call')} of each prompt, in conversations of "
            f"{counted(int(load.turns), 'turn')}. --calls, --turns and --traffic change that."
        )
    else:
        period = f" over {_period(survey.seconds)}" if survey.seconds else ""
        calls = f", at {counted(load.calls, 'call')} of each prompt" if atlas.terms.calls else ""
        yield f"Input costs from {counted(survey.requests, 'recorded request')}{period}{calls}."
        if others := survey.requests - survey.matched:
            yield f"Left out, as no prompt in the code fits: {counted(others, 'request')}."
        if survey.undated:
            yield f"Without a time, and so never too late: {counted(survey.undated, 'request')}."
    paying = (id(shown) for row in atlas.ranking if row.gain.saving.tokens for shown in row.maps)
    if max(Counter(paying).values(), default=0) > 1:
        yield "The savings of one prompt's findings overlap."
    if any(shown.price is None and shown.worth.saving.tokens for shown in atlas.counted):
        yield "Tokens are uncached ones, of a model with no known price; --price gives money."
    standings = Counter(shown.standing for shown in atlas.maps)
    if left := [f"{standings[s]:,} {label}" for s, label in LEFT_OUT.items() if standings[s]]:
        yield f"Prompts that the totals leave out: {', '.join(left)}."


def _period(seconds: float) -> str:
    units = ((_DAY, "day"), (_HOUR, "hour"), (60, "minute"))
    size, name = next((unit for unit in units if seconds >= 2 * unit[0]), (1, "second"))
    return counted(max(round(seconds / size), 1), name)


def migration(atlas: Atlas) -> Table:
    headings = [">before", ">after", ">once fixed", "request", "model today", ""]
    return Table(headings, [_moved_row(move, atlas) for move in atlas.moves])


def _moved_row(move: Move, atlas: Atlas) -> list[str]:
    before, after = move
    figures = [spelled(each) for each in moved_costs([move])]
    if after.standing is Standing.NO_TRAFFIC:
        figures = [""] * len(figures)
    old = before and (before.layout.model.label if before.layout.model else "unknown model")
    notes = (LEFT_OUT.get(after.standing), "refused until fixed" if _is_refused(after) else "")
    request = after.layout.request
    places = (locate(each.span()).short() for each in (request.place, *request.filled[:1]))
    place = " from ".join(places)
    return [*figures, place, atlas.mask(old or "not sent today"), ", ".join(filter(None, notes))]


def _is_refused(shown: RequestMap) -> bool:
    return any(finding.impact is Impact.REFUSED for finding in shown.findings)


def moved_costs(moves: Sequence[Move]) -> tuple[Amount, Amount, Amount]:
    """Before, after, and after with the findings fixed. They are in money only if all can be."""
    sums = (
        total(amount(before.worth.costs.today, before) for before, _ in moves if before),
        total(amount(after.worth.costs.today, after) for _, after in moves),
        total(amount(after.worth.costs.fixed, after) for _, after in moves),
    )
    if any(each.unpriced for each in sums):
        before, after, fixed = (Amount(each.tokens, unpriced=each.tokens) for each in sums)
        return before, after, fixed
    return sums


def comparable(atlas: Atlas) -> list[Move]:
    return [move for move in atlas.moves if move.before and move.after.standing is Standing.COUNTED]


def migration_verdict(atlas: Atlas) -> str:
    model, moves = atlas.moves[0].after.layout.model, comparable(atlas)
    target = atlas.mask(model.name) if model else ""
    before, after, fixed = moved_costs(moves)
    if not before.tokens:
        return f"No request that moves to {target} has a cost to compare."
    old, new, mended = (each.unpriced or each.dollars for each in (before, after, fixed))
    refused = sum(_is_refused(move.after) for move in moves)
    sentences = [
        f"On {target} the input cost goes from {spelled(before)} to {spelled(after)}, "
        f"{against(new, old)} today.",
        mended < new and f"Once fixed it is {spelled(fixed)}, {against(mended, old)} today.",
        refused and f"Until then, {counted(refused, 'request')} would be refused.",
        before.unpriced and "A price is not known, so only the caching is compared.",
    ]
    return " ".join(sentence for sentence in sentences if sentence)
