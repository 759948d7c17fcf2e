"""The sentences and tables that the screen and the text form share."""

from collections.abc import Sequence

from flashnn.demos.frame import Table
from flashnn.practice.statistics.costs import MONTH, Costs
from flashnn.practice.statistics.lifetime import Lifetime
from flashnn.practice.statistics.period import Period, TopicRecall, merged
from flashnn.practice.wording import day_text, minutes_text
from flashnn.store.topics import grouped
from flashnn.system.text import plural

NO_HISTORY = "No answers yet. Study a few cards and your history starts here."
NO_REVIEWS = "This shows once cards come back for review, a day or more after you learn them."
NO_MEMORIES = "No card has been studied yet."
NO_HARD_CARDS = "No card has given you trouble so far."
NO_QUIZZES = "No quiz in this period. `flashnn quiz` starts one."
NO_WORK = "No card comes due in the next year."


def activity_text(period: Period) -> str:
    daily = period.daily
    if not (studied := int((daily.answers > 0).sum())):
        return "No answers in this period."
    answers, minutes = plural(int(daily.answers.sum()), "answer"), daily.minutes.sum()
    today = f"Today: {daily.answers[-1]:,} in {minutes_text(daily.minutes[-1])}."
    in_all = f"{answers} in {minutes_text(minutes)} on {plural(studied, 'day')}."
    return f"{in_all} {today if daily.answers[-1] else 'None yet today.'}"


def streak_text(lifetime: Lifetime) -> str:
    if lifetime.first_day is None:
        return NO_HISTORY
    return (
        f"Streak: {plural(lifetime.streak.current, 'day')} (longest {lifetime.streak.longest:,}). "
        f"{plural(lifetime.answers, 'answer')} since {day_text(lifetime.first_day, year=True)}."
    )


def retention_text(period: Period, desired: float) -> str:
    if period.true_retention is None:
        return f"You aim to recall {desired:.0%} of your reviews."
    tested = plural(int(period.daily.tested.sum()), "review")
    return f"You recalled {period.true_retention:.1%} of {tested}, aiming for {desired:.0%}."


def calibration_text(lifetime: Lifetime) -> str:
    bands = lifetime.calibration
    if not (reviews := sum(band.reviews for band in bands)):
        return ""
    predicted = sum(band.reviews * band.predicted for band in bands) / reviews
    actual = sum(band.reviews * band.actual for band in bands) / reviews
    return (
        f"On cards last seen on an earlier day: {predicted:.1%} predicted, {actual:.1%} recalled."
    )


def forecast_text(period: Period) -> str:
    due = period.forecast
    return (
        f"Due: {due[0]:,} today, {due[1]:,} tomorrow, {due[:7].sum():,} within a week, "
        f"{due[:MONTH].sum():,} within {MONTH} days."
    )


def recall_text(period: Period) -> str:
    if period.recall_now is None:
        return NO_MEMORIES
    studied = plural(sum(topic.cards for topic in period.topics), "studied card")
    return f"Asked now, you would recall about {period.recall_now:.0%} of {studied}."


def rolled_up(topics: Sequence[TopicRecall], most: int) -> list[TopicRecall]:
    """The finest level of sub-topics with no more than `most`, but not just one; weakest first."""
    groups = grouped([topic.topic for topic in topics], most, fewest=2)
    found = (merged(name, [topics[at] for at in group]) for name, group in groups.items())
    return sorted(found, key=lambda topic: topic.recall)


def cost_table(costs: Costs, desired: float) -> Table:
    header = ("retention", f"min/day, {MONTH} days", "min/day, year", "change", "recall in a year")
    own = [load.retention for load in costs.workloads].index(desired)
    base = costs.workloads[own].minutes.mean()
    rows = [
        (
            f"{load.retention:.2f}"
            if round(load.retention, 2) == load.retention
            else f"{load.retention:g}",
            f"{load.minutes[:MONTH].mean():,.1f}",
            f"{load.minutes.mean():,.1f}",
            "yours" if n == own else f"{load.minutes.mean() / base - 1:+.0%}",
            f"{load.recall:.1%}",
        )
        for n, load in enumerate(costs.workloads)
    ]
    return Table("What another retention would cost", header, rows, highlight=own)


def has_work(costs: Costs) -> bool:
    return all(load.minutes.any() for load in costs.workloads)


def pace_text(costs: Costs, new_per_day: int) -> str:
    habits = costs.habits
    return (
        f"Simulated with up to {plural(new_per_day, 'new card')} a day at "
        f"{habits.new_seconds:.0f}s each, {habits.recall_seconds:.0f}s for a recalled card and "
        f"{habits.lapse_seconds:.0f}s for a forgotten one, and no review limit. "
        "To switch, set desired_retention in config.toml."
    )
