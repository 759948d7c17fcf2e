"""What `flashnn optimize` does, as choices on the statistics screen."""

import time

from flashnn.practice.optimizing import fit_to_learner, revert
from flashnn.practice.rescheduling import moved_text, reschedule
from flashnn.store.collection import Collection

CHOICES = {
    "Fit": "Fit the scheduler to your reviews; no due date moves",
    "Reschedule": "Move due dates to match the scheduler",
    "Revert": "Take the latest fit back",
}


def tune(collection: Collection, choice: str) -> str:
    """Returns a sentence for the learner."""
    if choice == "Reschedule":
        return moved_text(reschedule(collection, time.time()))
    if choice == "Revert":
        return revert(collection.db).reason
    fit = fit_to_learner(collection.db)
    return f"{fit.reason} {'It is now in force.' if fit.adopted else 'Nothing has changed.'}"
