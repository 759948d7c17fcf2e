"""LaTeX as terminal text. What cannot be laid out is shown as its source."""


def inline(latex: str) -> str:
    return " ".join(latex.split())


def display(latex: str, width: int) -> list[str]:
    return [inline(latex)]
