"""What each page of the statistics screen shows."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len

from flashnn.demos.frame import Bars, Line, Plot, Points, Rule
from flashnn.memory.progress import Rating
from flashnn.practice.listing import short_topic
from flashnn.practice.statistics import wording
from flashnn.practice.statistics.costs import MONTH, Costs
from flashnn.practice.statistics.lifetime import Lifetime
from flashnn.practice.statistics.period import Maturity, Period
from flashnn.system.settings import Settings
from flashnn.ui.statistics.charts import CALENDAR_HEIGHT, draw_calendar, draw_columns
from flashnn.ui.statistics.sheet import Page, Tile, empty_tile, fixed, panel_tile, text_tile
from flashnn.ui.widgets.demo.canvas import Canvas

WORKING = "Working it out…"
FEWEST_DAYS = 14
FEWEST_IN_A_POINT = 10  # reviews; a share of fewer is mostly luck
MOST_TOPICS = 40
WIDE = 100


class Figures(NamedTuple):
    settings: Settings
    period: Period
    lifetime: Lifetime | None = None  # these two arrive later
    costs: Costs | None = None

    @property
    def span(self) -> int:
        """The days worth plotting: from the period's first answer on."""
        answers = self.period.daily.answers
        since_first = len(answers) - int(np.argmax(answers > 0)) if answers.any() else 0
        return min(max(since_first, FEWEST_DAYS), len(answers))


def activity(figures: Figures, width: int) -> Page:
    period, lifetime, span = figures.period, figures.lifetime, figures.span
    daily, first = period.daily, period.today + 1 - span
    calendar = partial(draw_calendar, today=period.today, counts=daily.answers)
    streak = wording.streak_text(lifetime) if lifetime else WORKING
    sentences = (
        [streak] if streak == wording.NO_HISTORY else [streak, wording.activity_text(period)]
    )
    page = [[text_tile(width, *sentences)], [Tile(calendar, fixed(CALENDAR_HEIGHT))]]
    if daily.answers.any():
        columns = partial(draw_columns, first=first)
        answers = partial(columns, title="Answers a day", daily=daily.answers[-span:], color="blue")
        time = partial(columns, title="Minutes a day", daily=daily.minutes[-span:], color="purple")
        page.append([Tile(answers), Tile(time)])
    return page


def memory(figures: Figures, width: int) -> Page:
    period, lifetime = figures.period, figures.lifetime
    sentences = (
        wording.retention_text(period, figures.settings.desired_retention),
        wording.calibration_text(lifetime) if lifetime else WORKING,
    )
    return [
        [text_tile(width, *sentences)],
        [_retention(figures), _calibration(lifetime)],
        [_quizzes(period), _shares("Ratings", [r.name.title() for r in Rating], period.ratings)],
    ]


def cards(figures: Figures, width: int) -> Page:
    period = figures.period
    ahead = period.forecast[: MONTH if len(period.days) <= MONTH or width < WIDE else 45]
    forecast = Tile(
        partial(draw_columns, title="Due forecast", first=period.today, daily=ahead, color="green")
    )
    return [
        [text_tile(width, wording.forecast_text(period), wording.recall_text(period))],
        [
            forecast if ahead.any() else empty_tile("Due forecast", "Nothing is due this month."),
            _shares("Maturity", list(Maturity._fields), list(period.maturity)),
        ],
        [_topics(period, width)],
    ]


def hardest(figures: Figures, width: int) -> Page:
    title, lifetime = "Hardest cards", figures.lifetime
    if not (lifetime and lifetime.hardest):
        return [[empty_tile(title, wording.NO_HARD_CARDS if lifetime else WORKING)]]
    found = lifetime.hardest
    room = min(max(5, *(cell_len(card.topic) for card in found)), width // 5)

    def draw(canvas: Canvas) -> None:
        canvas.title(title)
        muted = canvas.palette.muted
        x = canvas.write(0, 1, "lapses difficulty  ", muted)
        canvas.write(x, 1, f"{'topic':<{room}}  question", muted)
        for y, card in enumerate(found, 2):
            canvas.write(0, y, f"{card.lapses:>6,}{card.difficulty:>11.1f}")
            canvas.write(x, y, short_topic(card.topic, room), muted)
            canvas.write(x + room + 2, y, "(suspended) " * card.suspended + card.question)

    return [[Tile(draw, fixed(len(found) + 2))]]


def workload(figures: Figures, width: int) -> Page:
    costs, settings = figures.costs, figures.settings
    if not (costs and wording.has_work(costs)):
        return [[empty_tile("Workload", wording.NO_WORK if costs else WORKING)]]
    table = wording.cost_table(costs, settings.desired_retention)
    retention = [load.retention for load in costs.workloads]
    month = [load.minutes[:MONTH].mean() for load in costs.workloads]
    year = [load.minutes.mean() for load in costs.workloads]
    series: list[Line | Points | Rule] = [
        Line(f"next {MONTH} days", retention, month, "orange"),
        Line("next year", retention, year, "blue"),
        Rule("yours", x=settings.desired_retention),
    ]
    plot = Plot("Time against retention", series, "retention", "minutes a day")
    return [
        [panel_tile(table, fixed(len(table.rows) + 2))],
        [panel_tile(plot)],
        [text_tile(width, wording.pace_text(costs, settings.new_per_day), muted=True)],
    ]


PAGES: dict[str, Callable[[Figures, int], Page]] = {
    "Activity": activity,
    "Memory": memory,
    "Cards": cards,
    "Hardest": hardest,
    "Workload": workload,
}


def _retention(figures: Figures) -> Tile:
    title, daily, span = "True against desired retention", figures.period.daily, figures.span
    if not (total := int(daily.tested.sum())):
        return empty_tile(title, wording.NO_REVIEWS)
    # Neighbouring days are pooled, so that each point rests on a fair number of reviews.
    pool = np.arange(span) * min(max(total // (3 * FEWEST_IN_A_POINT), 1), 26) // span
    tested, recalled, day = (
        np.bincount(pool, weights[-span:])
        for weights in (daily.tested, daily.recalled, daily.tested[-span:] * np.arange(1 - span, 1))
    )
    x, y = (column[tested > 0] / tested[tested > 0] for column in (day, 100 * recalled))
    desired = 100 * figures.settings.desired_retention
    true = Line("true", x, y, "blue") if len(x) > 1 else Points("true", x, y, "blue")
    series: list[Line | Points | Rule] = [Rule("desired", y=desired, color="orange"), true]
    limits = (_floor(min(y.min(), desired)), 100)
    return panel_tile(Plot(title, series, "days", "%", x_range=(1 - span, 0), y_range=limits))


def _calibration(lifetime: Lifetime | None) -> Tile:
    title = "Predicted against actual recall"
    bands = [b for b in lifetime.calibration if b.reviews >= FEWEST_IN_A_POINT] if lifetime else []
    if not bands:
        return empty_tile(title, "This needs a few dozen reviews." if lifetime else WORKING)
    x, y = 100 * np.array([(band.predicted, band.actual) for band in bands]).T
    limits = (_floor(min(x.min(), y.min())), 100)
    series: list[Line | Points] = [
        Line("perfect", limits, limits, "grey", dashed=True),
        Points("you", x, y, "blue"),
    ]
    plot = Plot(title, series, "predicted %", "actual %", x_range=limits, y_range=limits)
    return panel_tile(plot)


def _quizzes(period: Period) -> Tile:
    if not period.quizzes:
        return empty_tile("Quiz scores", wording.NO_QUIZZES)
    x = [quiz.day - period.today for quiz in period.quizzes]
    y = [100 * quiz.right / quiz.asked for quiz in period.quizzes]
    series: list[Line | Points] = [Line("", x, y, "grey"), Points("", x, y, "purple")]
    latest = period.quizzes[-1]
    title = f"Quiz scores (latest {latest.right:,} of {latest.asked:,})"
    days = (min(*x, -7), 0)
    return panel_tile(Plot(title, series, "days", "% right", x_range=days, y_range=(0, 100)))


def _shares(title: str, labels: list[str], counts: list[int]) -> Tile:
    if not (total := sum(counts)):
        return empty_tile(title, "Nothing to count yet.")
    texts = [f"{count:>{len(f'{max(counts):,}')},} {count / total:>4.0%}" for count in counts]
    bars = Bars(title, labels, counts, limits=(0, total), texts=texts)
    return panel_tile(bars, fixed(len(labels) + 1))


def _topics(period: Period, width: int) -> Tile:
    title, topics = "Recall now by topic", wording.rolled_up(period.topics, MOST_TOPICS)
    if not topics:
        return empty_tile(title, "Each topic appears here once you have studied it.")
    if len(topics) > MOST_TOPICS:
        title += f": the {MOST_TOPICS} weakest of {len(topics):,}"
    topics = topics[:MOST_TOPICS]
    bars = Bars(
        title,
        [short_topic(topic.topic, width // 3) for topic in topics],
        [topic.recall for topic in topics],
        limits=(0, 1),
        texts=[f"{topic.recall:>4.0%} of {topic.cards:,}" for topic in topics],
    )
    return panel_tile(bars, fixed(len(topics) + 1))


def _floor(percent: float) -> float:
    """A round start for an axis, a little below a percentage."""
    return max((percent - 2) // 10 * 10, 0)
