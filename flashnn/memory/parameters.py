"""The 21 parameters of FSRS-6: each one's default, and the bounds that a fit stays within."""

MIN_STABILITY = 0.001
MAX_STABILITY = 36500.0
MIN_DIFFICULTY = 1.0
MAX_DIFFICULTY = 10.0

_DEFAULT_LOWER_UPPER = (
    (0.212, MIN_STABILITY, 100.0),  # 0: stability after a first Again
    (1.2931, MIN_STABILITY, 100.0),  # 1: ... Hard
    (2.3065, MIN_STABILITY, 100.0),  # 2: ... Good
    (8.2956, MIN_STABILITY, 100.0),  # 3: ... Easy
    (6.4133, 1.0, 10.0),  # 4: difficulty after a first Again
    (0.8334, 0.001, 4.0),  # 5: how much a better first rating lowers it
    (3.0194, 0.001, 4.0),  # 6: how far a later rating moves difficulty
    (0.001, 0.001, 0.75),  # 7: the pull of difficulty back toward easy
    (1.8722, 0.0, 4.5),  # 8: the gain in stability on recall
    (0.1666, 0.0, 0.8),  # 9: ... which is less for a stable memory
    (0.796, 0.001, 3.5),  # 10: ... and more for a faded one
    (1.4835, 0.001, 5.0),  # 11: stability after a lapse
    (0.0614, 0.001, 0.25),  # 12: ... which is less for a difficult card
    (0.2629, 0.001, 0.9),  # 13: ... more for a memory that was stable
    (1.6483, 0.0, 4.0),  # 14: ... and more for a faded one
    (0.6014, 0.0, 1.0),  # 15: the share of the gain that Hard gets
    (1.8729, 1.0, 6.0),  # 16: the multiple of it that Easy gets
    (0.5425, 0.0, 2.0),  # 17: the effect of a same-day rating
    (0.0912, 0.0, 2.0),  # 18: ... its offset
    (0.0658, 0.01, 0.8),  # 19: ... which is less for a stable memory
    (0.1542, 0.1, 0.8),  # 20: the decay of the forgetting curve
)

DEFAULT_PARAMETERS: tuple[float, ...] = tuple(row[0] for row in _DEFAULT_LOWER_UPPER)
LOWER_BOUNDS: tuple[float, ...] = tuple(row[1] for row in _DEFAULT_LOWER_UPPER)
UPPER_BOUNDS: tuple[float, ...] = tuple(row[2] for row in _DEFAULT_LOWER_UPPER)
