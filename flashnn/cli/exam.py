import time
from datetime import date

import click

from flashnn.cli.opening import opened
from flashnn.cli.options import topic_option
from flashnn.cli.output import json_option, print_json, say
from flashnn.practice.exam import plans as exam_plans
from flashnn.store.exams import Plan, standing_plans
from flashnn.system.errors import UsageError
lazy from flashnn.practice.exam.report import Report, outlook_text, percent, report_on, warnings_of


@click.command("exam")
@click.argument("words", metavar="[DATE]", nargs=-1)
@topic_option
@click.option("--minutes", type=int, help=f"Minutes a day.  [default: {exam_plans.USUAL_MINUTES}]")
@click.option("--cancel", is_flag=True, help="Cancel the plan for DATE, or the only plan.")
@json_option
def command(
    words: tuple[str, ...],
    topics: tuple[str, ...],
    minutes: int | None,
    cancel: bool,
    as_json: bool,
) -> None:
    """Plan toward an exam on DATE, such as 2027-03-01, or list the plans.

    `flashnn study` then spends each day's minutes where they raise recall on that day most. To
    change the minutes, set the same date and topics again.
    """
    collection, when, now = opened(), " ".join(words), time.time()
    today = collection.day(now)
    if cancel:
        plans = exam_plans.find_plans(collection, when, topics, now)
        exam_plans.cancel_plans(collection, plans, now)
        if as_json:
            print_json(list(map(_plan_json, plans)))
        else:
            say("\n".join(f"Cancelled {exam_plans.plan_text(plan, today)}." for plan in plans))
        return
    if words:
        minutes = exam_plans.USUAL_MINUTES if minutes is None else minutes
        plans = [exam_plans.set_plan(collection, when, topics, minutes, now)]
    elif topics or minutes is not None:
        raise UsageError("Give the exam's date too: `flashnn exam YYYY-MM-DD`.")
    else:
        plans = standing_plans(collection.db, today)

    reports = [report_on(collection, plan, now) for plan in plans]
    if as_json:
        print_json(_report_json(reports[0]) if words else list(map(_report_json, reports)))
        return
    texts = [_report_text(report, today) for report in reports]
    if words:
        texts.append("The plan is set, and `flashnn study` follows it.")
    say("\n\n".join(texts) or "There is no exam plan. `flashnn exam YYYY-MM-DD` sets one.")


def _report_text(report: Report, today: int) -> str:
    lines = [f"Exam on {exam_plans.plan_text(report.plan, today)}"]
    if report.topics:
        lines += ["", "Predicted recall on the day:", "   cards     new  with plan  without  topic"]
        lines += [
            f"{cards:>8,}{new:>8,}{percent(planned):>11}{percent(unplanned):>9}  {name}"
            for name, cards, new, planned, unplanned in report.rows()
        ]
    return "\n".join([*lines, "", *warnings_of(report), outlook_text(report)]).rstrip()


def _plan_json(plan: Plan) -> dict[str, object]:
    when = date.fromordinal(plan.day).isoformat()
    return {"date": when, "topics": plan.topics, "minutes": plan.minutes}


def _report_json(report: Report) -> dict[str, object]:
    total = report.total()
    return _plan_json(report.plan) | {
        "days_left": report.days_left,
        "cards": total.cards,
        "new": total.new,
        "with_plan": total.with_plan if total.cards else None,
        "without_plan": total.without_plan if total.cards else None,
        "by_topic": [topic._asdict() for topic in report.topics],
        "fits": report.fits,
        "minutes_needed": report.minutes_needed,
        "unseen": report.with_plan.unseen,
        "overdue": report.with_plan.overdue,
        "seconds_per_answer": report.seconds_per_answer,
        "minutes_today": report.minutes_today,
        "missing_topics": report.missing_topics,
    }
