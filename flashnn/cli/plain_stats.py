"""`flashnn stats` without a terminal: sentences and tables."""

from collections.abc import Iterator

from flashnn.demos.frame import Table
from flashnn.practice.statistics import wording
from flashnn.practice.statistics.costs import Costs
from flashnn.practice.statistics.lifetime import Lifetime
from flashnn.practice.statistics.period import Period
from flashnn.practice.wording import day_text
from flashnn.system.settings import Settings
from flashnn.system.text import plural

RECENT = 7  # days, and quizzes
MOST_TOPICS = 40


def statistics_text(period: Period, lifetime: Lifetime, costs: Costs, settings: Settings) -> str:
    maturity = ", ".join(f"{count:,} {name}" for name, count in period.maturity._asdict().items())
    parts = [
        [wording.streak_text(lifetime)],
        [f"Cards: {maturity}.", wording.forecast_text(period)],
    ]
    if lifetime.answers:
        parts[0] += [
            f"The last {plural(len(period.days), 'day')}: {wording.activity_text(period)}",
            wording.retention_text(period, settings.desired_retention),
            wording.calibration_text(lifetime),
        ]
    if period.topics:
        parts[1].append(wording.recall_text(period))
    parts += [[table.title, *table.lines()] for table in _tables(period, lifetime) if table.rows]
    if lifetime.hardest:
        parts.append(["Hardest cards"])
        parts[-1] += [
            f"{plural(card.lapses, 'lapse'):>10}  {card.topic}  {card.question}"
            for card in lifetime.hardest
        ]
    if wording.has_work(costs):
        table = wording.cost_table(costs, settings.desired_retention)
        parts.append([table.title, *table.lines(), wording.pace_text(costs, settings.new_per_day)])
    return "\n\n".join("\n".join(filter(None, lines)) for lines in parts)


def _tables(period: Period, lifetime: Lifetime) -> Iterator[Table]:
    days = zip(period.days, period.daily.answers.tolist(), period.daily.minutes, strict=True)
    yield Table(
        "Latest study days",
        ("day", "answers", "minutes"),
        [(day_text(day), n, f"{minutes:.1f}") for day, n, minutes in days if n][-RECENT:],
    )
    yield Table(
        "Predicted against actual recall",
        ("predicted", "actual", "reviews"),
        [(f"{b.predicted:.0%}", f"{b.actual:.0%}", b.reviews) for b in lifetime.calibration],
    )
    yield Table(
        "Recall now by topic",
        ("topic", "recall", "cards"),
        [
            (t.topic, f"{t.recall:.0%}", t.cards)
            for t in wording.rolled_up(period.topics, MOST_TOPICS)
        ],
    )
    yield Table(
        "Latest quiz scores",
        ("day", "right", "asked"),
        [(day_text(quiz.day), quiz.right, quiz.asked) for quiz in period.quizzes[-RECENT:]],
    )
