"""The statistics as plain values, for JSON."""

from datetime import date, datetime
from typing import Any

from flashnn.memory.progress import Rating
from flashnn.practice.statistics.costs import MONTH, Costs
from flashnn.practice.statistics.lifetime import Lifetime
from flashnn.practice.statistics.period import Daily, Period


def report(period: Period, lifetime: Lifetime, costs: Costs, desired: float) -> dict[str, Any]:
    daily = period.daily
    days = zip(period.days, *(column.tolist() for column in daily), strict=True)
    return {
        "from": _date(period.days[0]),
        "today": _date(period.today),
        "answers": int(daily.answers.sum()),
        "minutes": float(daily.minutes.sum()),
        "ratings": {r.name.lower(): n for r, n in zip(Rating, period.ratings, strict=True)},
        "days": [
            {"date": _date(day), **dict(zip(Daily._fields, figures, strict=True))}
            for day, *figures in days
            if figures[0]
        ],
        "streak": lifetime.streak._asdict(),
        "lifetime": {
            "answers": lifetime.answers,
            "days_studied": lifetime.days_studied,
            "since": lifetime.first_day and _date(lifetime.first_day),
        },
        "forecast": [
            {"date": _date(period.today + ahead), "due": due}
            for ahead, due in enumerate(period.forecast.tolist())
            if due
        ],
        "retention": {
            "desired": desired,
            "true": period.true_retention,
            "tested": int(daily.tested.sum()),
            "recalled": int(daily.recalled.sum()),
        },
        "calibration": [band._asdict() for band in lifetime.calibration],
        "recall_now": period.recall_now,
        "topics": [topic._asdict() for topic in period.topics],
        "maturity": period.maturity._asdict(),
        "hardest": [card._asdict() for card in lifetime.hardest],
        "quizzes": [
            {
                "at": datetime.fromtimestamp(quiz.at // 1000).astimezone().isoformat(),
                "right": quiz.right,
                "asked": quiz.asked,
            }
            for quiz in period.quizzes
        ],
        "workload": [
            {
                "retention": load.retention,
                "minutes_a_day": float(load.minutes.mean()),
                "minutes_a_day_next_month": float(load.minutes[:MONTH].mean()),
                "cards_a_day": float(load.cards.mean()),
                "recall_in_a_year": load.recall,
            }
            for load in costs.workloads
        ],
    }


def _date(day: int) -> str:
    return date.fromordinal(day).isoformat()
