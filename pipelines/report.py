"""The score report: one HTML page that loads nothing from elsewhere."""

import base64
import hashlib
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from modeling_ernie.data.records import Question
from modeling_ernie.evaluation.scores import QuestionScore

from .highlight import marked_html
from .report_assets import SCRIPT, STYLE

Summary = Mapping[str, Any]


@dataclass(frozen=True)
class Case:
    context: str
    question: Question
    prediction: Mapping[str, Any] | None
    result: QuestionScore


def render_report(
    title: str, summary: Summary, cases: Sequence[Case], metric: str, notes: Sequence[str]
) -> str:
    errors = [case for case in cases if not case.result.exact_match]
    errors.sort(key=lambda case: -(case.result.score or 0))
    figures = {
        "F1": f"{summary['f1']:.2f}",
        "Exact match": f"{summary['exact_match']:.2f}",
        "Questions": f"{summary['count']:,}",
        "Errors": f"{len(errors):,}",
    }
    digest = base64.b64encode(hashlib.sha256(SCRIPT.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Scores: {escape(title)}</title>
<style>{STYLE}</style>
</head>
<body>
<h1>Scores <small>{escape(title)}</small></h1>
{"".join(f'<p class="note">{escape(note)}</p>' for note in notes)}
<p class="quiet">{escape(metric)}</p>
<div class="figures">{"".join(f"<div><b>{value}</b>{name}</div>" for name, value in figures.items())}</div>
<div class="panels">
<div>{_table("Answer type", summary["by_type"])}{_calibration(summary)}</div>
{_table("Operation", summary["by_operation"])}
</div>
{_errors(errors)}
<script>{SCRIPT}</script>
</body>
</html>
"""


def _table(heading: str, groups: Mapping[str, Summary]) -> str:
    if not groups:
        return ""
    rows = "".join(
        f"<tr><th>{escape(name)}</th><td>{row['count']:,}</td><td>{row['exact_match']:.1f}</td>"
        f'<td>{row["f1"]:.1f}</td><td class="bar"><i style="width:{row["f1"]:.0f}%"></i></td></tr>'
        for name, row in groups.items()
    )
    return (
        f"<section><h2>By {heading.lower()}</h2><table><thead><tr><th>{heading}</th><td>Count</td>"
        f"<td>EM</td><td>F1</td><td></td></tr></thead><tbody>{rows}</tbody></table></section>"
    )


def _calibration(summary: Summary) -> str:
    if "calibration" not in summary:
        return (
            '<section><h2>Calibration</h2><p class="quiet">These predictions carry no scores.</p></section>'
        )

    def x(percent: float) -> str:
        return f"{46 + 4 * percent:.1f}"

    def y(percent: float) -> str:
        return f"{210 - 2 * percent:.1f}"

    bins = summary["calibration"]["bins"]
    grid = "".join(
        f'<path class="grid" d="M{x(0)} {y(tick)}H{x(100)}M{x(tick)} {y(0)}V{y(100)}"/>'
        f'<text x="{x(tick)}" y="226">{tick}</text><text x="30" y="{y(tick - 2)}">{tick}</text>'
        for tick in range(0, 101, 25)
    )
    line = " ".join(f"{x(row['confidence'])},{y(row['exact_match'])}" for row in bins)
    dots = "".join(
        f'<circle cx="{x(row["confidence"])}" cy="{y(row["exact_match"])}" r="4"><title>Of {row["count"]:,} '
        f"scoring about {row['confidence']:.0f}%, {row['exact_match']:.0f}% are right</title></circle>"
        for row in bins
    )
    coverage = " ".join(
        f"F1 on the most confident {percent}%: {row['f1']:.1f}."
        for percent, row in summary["coverage"].items()
    )
    return f"""<section><h2>Calibration</h2>
<svg viewBox="0 0 460 246" role="img" aria-label="Exact match against the model's score">{grid}
<path class="ideal" d="M{x(0)} {y(0)}L{x(100)} {y(100)}"/><polyline points="{line}"/>{dots}
<text x="{x(50)}" y="243">Score (%)</text><text transform="rotate(-90)" x="-110" y="11">Exact match (%)</text>
</svg><p class="quiet">On the dashed line, a score equals the share of right answers. The mean gap is
{summary["calibration"]["expected_calibration_error"]:.1f} points. {coverage}</p></section>"""


def _facets(case: Case) -> dict[str, str]:
    outcome = "missing" if case.result.missing else "partly right" if case.result.f1 else "wrong"
    return {"type": case.result.type, "operation": case.result.operation or "not given", "outcome": outcome}


def _errors(errors: Sequence[Case]) -> str:
    if not errors:
        return "<h2>Errors</h2><p>Every answer matches.</p>"
    menus = ""
    for facet in _facets(errors[0]):
        counts = Counter(_facets(case)[facet] for case in errors).most_common()
        options = "".join(
            f'<option value="{escape(name)}">{escape(name)} ({n:,})</option>' for name, n in counts
        )
        menu = f'<select name="{facet}"><option value="">all</option>{options}</select>'
        menus += f"<label>{facet.title()} {menu}</label>"
    order = " <small>most confident first</small>" if errors[0].result.score is not None else ""
    cards = "\n".join(map(_card, errors))
    return f"""<h2>Errors{order}</h2>
<div id="filters">{menus}<label>Search <input type="search"></label><output></output></div>
{cards}
<button id="more" hidden>Show more</button>"""


def _card(case: Case) -> str:
    prediction, result, evidence = case.prediction or {}, case.result, _evidence(case)
    golds = dict.fromkeys(_spelled(answer.spans) for answer in case.question.answers)
    predicted = "(missing)" if result.missing else _spelled(prediction["spans"])
    display = str(prediction.get("display") or "")
    is_new = display and display != ", ".join(prediction["spans"])
    facts = {
        "Predicted": f'<b class="wrong">{predicted}</b>' + (f" ({escape(display)})" if is_new else ""),
        "Gold": " or ".join(f'<b class="right">{gold}</b>' for gold in golds),
        "Working" if prediction.get("spans") else "Reason": escape(str(prediction.get("explanation") or "")),
    }
    score = None if result.score is None else f"score {result.score:.2f}"
    details = filter(None, [result.type, result.operation, score, f"F1 {100 * result.f1:.0f}", result.id])
    attributes = "".join(f' data-{facet}="{escape(value)}"' for facet, value in _facets(case).items())
    return (
        f"<article{attributes}><h3>{marked_html(case.question.text, evidence, 'question')}</h3>"
        f"<dl>{''.join(f'<dt>{name}</dt><dd>{fact}</dd>' for name, fact in facts.items() if fact)}</dl>"
        f'<p class="passage">{marked_html(case.context, evidence, "context")}</p>'
        f'<p class="quiet">{escape(" · ".join(details))}</p></article>'
    )


def _spelled(spans: Sequence[str]) -> str:
    return escape("; ".join(spans)) or "(no answer)"


def _evidence(case: Case) -> list[Mapping[str, Any]]:
    """The prediction's evidence where it fits the gold's text, or else where its spans first appear."""
    prediction = case.prediction or {}
    texts = {"context": case.context, "question": case.question.text}

    def fits(item: Any) -> bool:
        match item:
            case {"source": str(source), "start": int(start), "end": int(end), "text": str(text)}:
                return source in texts and 0 <= start < end and texts[source][start:end] == text
        return False

    if isinstance(given := prediction.get("evidence"), list):
        return list(filter(fits, given))
    spans = filter(None, prediction.get("spans", ()))
    places = (re.search(rf"(?<!\w){re.escape(span)}(?!\w)", case.context) for span in spans)
    return [{"source": "context", "start": place.start(), "end": place.end()} for place in places if place]
