"""Writes docs/screens/ from the running app: python docs/make_screenshots.py

The home in the pictures belongs to a simulated learner, twelve days into the built-in decks.
"""

import asyncio
import tempfile
import time
from pathlib import Path
from random import Random

from make_gallery import picture
from PIL import Image

from flashnn.memory.progress import Rating
from flashnn.practice.study import Study
from flashnn.store.cards import EVERYTHING, list_cards
from flashnn.store.collection import open_collection
from flashnn.system.home import Home
from flashnn.ui.app import FlashnnApp
from flashnn.ui.home import HomeScreen
from flashnn.ui.study import StudyScreen

FOLDER = Path(__file__).parent / "screens"
SIZE = (80, 24)
DAYS = 12
GUTTER = 12  # pixels
CARD = "optimizers-gradient-descent"


def study_for_days(collection):
    random = Random(1)
    for days_ago in range(DAYS, 0, -1):
        now, study = time.time() - days_ago * 86400, Study(collection, EVERYTHING)
        while study.advance(now):
            now += random.uniform(4, 16)
            study.answer(random.choices(list(Rating), [10, 8, 72, 10])[0], now)


async def photograph(first_screen, *keys):
    app = FlashnnApp(first_screen)
    async with app.run_test(size=SIZE) as pilot:
        await pilot.pause(0.3)
        for key in keys:
            await pilot.press(key)
            await pilot.pause(0.5)
        return picture(app.screen).convert("RGB")


def save_side_by_side(name, *shots):
    pictures = [asyncio.run(photograph(*shot)) for shot in shots]
    width, height = pictures[0].size
    sheet = Image.new("RGBA", (len(pictures) * (width + GUTTER) - GUTTER, height))
    for place, one in enumerate(pictures):
        sheet.paste(one, (place * (width + GUTTER), 0))
    sheet.save(FOLDER / f"{name}.png", optimize=True)


def main(home):
    collection = open_collection(home)
    card_id = next(card.id for card in list_cards(collection.db) if card.card.note.id == CARD)

    def card():
        return StudyScreen(Study(collection, EVERYTHING._replace(card_ids=frozenset({card_id}))))

    def topics():
        return HomeScreen(collection)

    FOLDER.mkdir(exist_ok=True)
    save_side_by_side("study", (card, "space"), (card, "d", "end"))
    study_for_days(collection)
    save_side_by_side("home", (topics,), (topics, "s"))
    collection.db.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Home(Path(folder)))
