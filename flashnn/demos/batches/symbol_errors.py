"""How large a batch must be to hold the rare errors of a good receiver."""

from collections.abc import Iterator, Mapping
from typing import Literal

import numpy as np

from flashnn.demos import Value
from flashnn.demos.batches import _receiver
from flashnn.demos.batches._receiver import SMALL, UPDATES, Training, rule_of_thumb
from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Claim, Frame, Line, Panel, Plot, Points, Rule, Table, Worked, number
from flashnn.demos.knobs import Knobs, choice, seed, slider

BATCHES, SYMBOLS, DRAWN, EARLY = 2000, 20_000, 200, 5
View = tuple[list[Panel], dict[str, Claim]]


class SymbolKnobs(Knobs):
    ser: float = slider(1e-4, 1e-6, 0.1, "The target symbol error rate", log=True)
    batch: int = slider(1000, 10, 10**7, "Symbols in each batch whose errors are counted", log=True)
    view: Literal["errors", "training", "signal"] = choice("errors", "The picture that comes first")
    seed: int = seed()


def error_counts(batch: int, ser: float, rng: np.random.Generator) -> np.ndarray:
    return rng.binomial(batch, ser, BATCHES)  # each symbol is wrong with probability `ser`


def errors_view(knobs: SymbolKnobs, counts: np.ndarray) -> View:
    empty, mean, first = np.mean(counts == 0), counts.mean(), counts[:60]
    at = np.arange(len(first))
    series = [
        Points("none", at[first == 0], first[first == 0], "grey", "○"),
        Points("some", at[first > 0], first[first > 0], "orange"),
    ]
    top = max(3, 1.2 * first.max())
    lines = [
        "errors in a batch, on average:",
        f"  {knobs.batch:,} × {knobs.ser:g} = {number(knobs.batch * knobs.ser)}",
        "chance of none:",
        f"  (1 − {knobs.ser:g})^{knobs.batch} = {(1 - knobs.ser) ** knobs.batch:.1%}",
        "rule of thumb, 10 / SER:",
        f"  10 / {knobs.ser:g} = {rule_of_thumb(knobs.ser):,}",
    ]
    plot = Plot("Errors in each batch", series, "batch", "errors", y_range=(0, top))
    return [plot, Worked("What to expect", lines)], {
        "empty": Claim(f"Most batches hold no error: {empty:.1%} of {BATCHES:,}", empty > 0.5),
        "some": Claim(f"Some batches do hold one: {1 - empty:.1%}", empty < 1),
        "ten": Claim(f"A batch holds about ten errors: {number(mean)} on average", 7 < mean < 14),
        "never-empty": Claim(f"Hardly any batch is free of errors: {empty:.1%}", empty < 0.01),
    }


def signal_view(ser: float, rng: np.random.Generator) -> View:
    sent, received = _receiver.transmit(SYMBOLS, _receiver.channel_noise(ser), rng)
    wrong = np.sign(received) != sent
    at = np.arange(DRAWN)
    low, high, missed = (at[mask[:DRAWN]] for mask in (sent < 0, sent > 0, wrong))
    series: list[Points | Rule] = [
        Rule("threshold", y=0),
        Points("sent +1", high, received[high], "blue", "+"),
        Points("sent −1", low, received[low], "orange", "-"),
        Points("wrong", missed, received[missed], "red"),
    ]
    errors = int(wrong.sum())
    text = f"{errors:,} wrong of {SYMBOLS:,} is near the target rate: {number(errors / SYMBOLS)}"
    plot = Plot(f"The first {DRAWN} simulated symbols", series, "symbol", "received")
    return [plot], {"rate": Claim(text, abs(errors / SYMBOLS / ser - 1) < 0.25)}


def training_view(plans: Mapping[str, Training], ser: float) -> View:
    small, large, growing = plans["small"], plans["large"], plans["growing"]
    used = {name: plan.batch.cumsum() for name, plan in plans.items()}
    idle = {name: int(np.sum(plan.errors == 0)) for name, plan in plans.items()}
    near = {
        name: used[name][plan.ser < 2 * ser].min(initial=np.inf) for name, plan in plans.items()
    }
    series: list[Line | Points | Rule] = [
        Rule("", y=ser),
        Line("large", used["large"], large.ser, "blue"),
        Line("growing", used["growing"], growing.ser, "green"),
        Line("small", used["small"], small.ser, "orange"),
        *(
            Points("", used[n][-1], plan.ser[-1], "plain", n[0].upper())
            for n, plan in plans.items()
        ),
    ]
    plot = Plot(
        "Three plans for the batch size",
        series,
        "symbols used",
        "SER",
        x_range=(SMALL, UPDATES * rule_of_thumb(ser)),
        y_range=(ser / 2, 0.5),
        log_x=True,
        log_y=True,
    )
    rows: list[list[str | float]] = [
        [name, int(plan.batch[-1]), plan.ser[-1], idle[name]] for name, plan in plans.items()
    ]
    early = min(EARLY, len(small.ser)) - 1
    return [plot, Table("Now (idle: no error)", ["plan", "batch", "SER", "idle"], rows)], {
        "idle": Claim(
            f"Batches of {SMALL} stall: {idle['small']} of {len(small.ser)} updates saw no error",
            idle["small"] > len(small.ser) / 3,
        ),
        "overkill": Claim(
            f"After {early + 1} updates small is level with large: "
            f"SER {number(small.ser[early])} and {number(large.ser[early])}",
            small.ser[early] < 1.2 * large.ser[early] and large.batch[0] > small.batch[0],
        ),
        "lower": Claim(
            f"Growing ends far below small: SER {number(growing.ser[-1])} "
            f"against {number(small.ser[-1])}",
            growing.ser[-1] < small.ser[-1] / 2,
        ),
        "cheaper": Claim(
            f"Growing nears the target on fewer symbols than large: {number(near['growing'], 2)} "
            f"against {number(near['large'], 2)}",
            near["growing"] < near["large"],
        ),
    }


def run(knobs: SymbolKnobs) -> Iterator[Frame]:
    rng = np.random.default_rng(knobs.seed)
    counts = error_counts(knobs.batch, knobs.ser, rng)
    views = {"errors": errors_view(knobs, counts), "signal": signal_view(knobs.ser, rng)}
    noise, large = _receiver.channel_noise(knobs.ser), rule_of_thumb(knobs.ser)
    sizes = {"small": (SMALL, SMALL), "large": (large, large), "growing": (SMALL, large)}
    whole = {name: _receiver.train(*span, noise, rng) for name, span in sizes.items()}
    for update in range(1 if knobs.view == "training" else UPDATES, UPDATES + 1):
        plans = {name: Training(*(log[:update] for log in plan)) for name, plan in whole.items()}
        views["training"] = training_view(plans, knobs.ser)
        yield Frame(
            [views[name][0] for name in sorted(views, key=lambda name: name != knobs.view)],
            {key: claim for _, claims in views.values() for key, claim in claims.items()},
            {
                "mean_errors": counts.mean(),
                "share_without_error": np.mean(counts == 0),
                "rule_of_thumb": large,
                "ser": {name: plan.ser[-1] for name, plan in plans.items()},
            },
            f"update {update} of {UPDATES}" if knobs.view == "training" else "",
        )


TRAINING: dict[str, Value] = {"view": "training", "ser": 1e-5}

DEMO = Demo(
    title="Batch size and rare symbol errors",
    summary="At a low symbol error rate most batches hold no error, unless they are very large.",
    keywords="communications ser receiver channel rule of thumb growing mini-batch outlier",
    knobs=SymbolKnobs,
    run=run,
    code=[error_counts, _receiver.rule_of_thumb, _receiver.train],
    lessons={
        "rare": Lesson("Most batches sit at zero errors.", ["empty", "some"]),
        "rule": Lesson("The counts scatter around ten.", ["ten", "never-empty"], {"batch": 10**5}),
        "signal": Lesson(
            "Noise pushes a few symbols across the threshold.",
            ["rate"],
            {"view": "signal", "ser": 0.03},
        ),
        "stall": Lesson("The small plan stops far above the target.", ["idle", "lower"], TRAINING),
        "overkill": Lesson(
            "Large makes the same first steps at far more cost.", ["overkill"], TRAINING
        ),
        "grow": Lesson(
            "Growing starts like small and ends like large.", ["lower", "cheaper"], TRAINING
        ),
    },
)
